package modeltest

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

func checkConverse(f family, r *http.Request, body []byte) error {
	var in struct {
		InferenceConfig struct {
			MaxTokens   int
			Temperature *float64
		}
		ToolConfig struct {
			Tools []struct {
				ToolSpec struct{ InputSchema struct{ JSON object } }
			}
		}
		Messages []struct {
			Role    string
			Content []struct {
				Text                *string
				ReasoningContent    object
				ToolUse, ToolResult *struct {
					ToolUseID string
					Input     object
				}
			}
		}
	}
	switch err := json.Unmarshal(body, &in); {
	case err != nil:
		return err
	case !strings.Contains(r.Header.Get("Authorization"), "/bedrock/aws4_request"):
		return errors.New("it is not signed for Bedrock")
	case in.InferenceConfig.MaxTokens < 1 || len(in.ToolConfig.Tools) == 0 || len(in.Messages)%2 == 0:
		return errors.New("it needs maxTokens, tools, and a last message from the user")
	case f == claude && in.InferenceConfig.Temperature != nil:
		return errors.New("a model that is thinking takes no temperature")
	}
	for _, t := range in.ToolConfig.Tools {
		schema := t.ToolSpec.InputSchema.JSON
		if _, extra := schema["additionalProperties"]; schema["type"] != "object" || extra && strings.Contains(r.URL.Path, "nova") {
			return errors.New("the model does not take a tool's schema")
		}
	}
	var awaited []string
	for i, m := range in.Messages {
		var uses, results []string
		var reasoning []object
		for _, block := range m.Content {
			switch {
			case block.ReasoningContent != nil:
				reasoning = append(reasoning, block.ReasoningContent)
			case block.ToolUse != nil && block.ToolUse.Input != nil:
				var want []object
				if id := block.ToolUse.ToolUseID; f == claude && f.made(id) {
					want = reasoningFor(id)
				}
				if !reflect.DeepEqual(reasoning, want) || want != nil && m.Content[0].ReasoningContent == nil {
					return fmt.Errorf("message %d has reasoning that is missing, changed, out of place or not taken", i)
				}
				uses, reasoning = append(uses, block.ToolUse.ToolUseID), nil
			case block.ToolResult != nil:
				results = append(results, block.ToolResult.ToolUseID)
			case block.Text == nil || strings.TrimSpace(*block.Text) == "":
				return fmt.Errorf("message %d has an empty block", i)
			}
		}
		if m.Role != [...]string{"user", "assistant"}[i%2] || len(m.Content) == 0 || reasoning != nil || !slices.Equal(results, awaited) {
			return fmt.Errorf("message %d is empty or out of turn, or does not answer each toolUse", i)
		}
		awaited = uses
	}
	return nil
}

// reasoningFor returns the blocks that Claude puts before the call with an id.
func reasoningFor(id string) []object {
	return []object{
		{"reasoningText": object{"text": " Let me see.\n", "signature": sign(id)}},
		{"redactedContent": base64.StdEncoding.EncodeToString([]byte("\xff\x00" + id))},
	}
}

var exceptions = map[int]string{
	http.StatusBadRequest: "ValidationException", http.StatusForbidden: "AccessDeniedException", http.StatusTooManyRequests: "ThrottlingException",
	http.StatusInternalServerError: "InternalServerException", http.StatusServiceUnavailable: "ServiceUnavailableException",
	http.StatusFailedDependency: "ModelErrorException", http.StatusRequestTimeout: "ModelTimeoutException",
}

func answerConverse(f family, h http.Header, turn Turn) object {
	if turn.Status != 0 {
		h.Set("X-Amzn-Errortype", exceptions[turn.Status])
		return object{"message": "Refused for account 123456789012."}
	}
	content, stop := []object{}, "end_turn"
	reason := func(id string) {
		switch f {
		case claude:
			for _, block := range reasoningFor(id) {
				content = append(content, object{"reasoningContent": block})
			}
		case novaPro:
			content = append(content, object{"reasoningContent": object{"reasoningText": object{"text": "Let me see."}}})
		}
	}
	if len(turn.Calls) > 0 {
		reason(turn.Calls[0].ID)
	}
	if turn.Text != "" {
		content = append(content, object{"text": turn.Text})
	}
	for i, call := range turn.Calls {
		if i > 0 {
			reason(call.ID)
		}
		var input any = json.RawMessage(call.Arguments)
		if !json.Valid([]byte(call.Arguments)) {
			input = call.Arguments // This format has no way to carry broken JSON.
		}
		content, stop = append(content, object{"toolUse": object{"toolUseId": call.ID, "name": call.Name, "input": input}}), "tool_use"
	}
	if turn.CutOff {
		stop = "max_tokens"
	}
	out := object{"output": object{"message": object{"role": "assistant", "content": content}}, "stopReason": stop, "metrics": object{"latencyMs": 1}}
	if t := turn.Tokens; t != nil {
		out["usage"] = object{"inputTokens": t.Input, "outputTokens": t.Output, "totalTokens": t.Total()}
	}
	return out
}
