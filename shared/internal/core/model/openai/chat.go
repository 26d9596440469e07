package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
)

type chat struct {
	service sdk.ChatCompletionService
	id      string
	// own is true for OpenAI's own service, whose newer models refuse max_tokens.
	// Other servers may ignore max_completion_tokens, and then have no cap at all.
	own bool
}

// echoed names the keys that servers add to a message or a call, and want back.
// Gemini's signature is in the first, and the others hold DeepSeek's and OpenRouter's reasoning.
var echoed = []string{"extra_content", "reasoning_content", "reasoning_details"}

// unsigned is what Gemini takes in place of a signature, on a call that another model made.
const unsigned = `{"extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}}}`

func (c *chat) Ask(ctx context.Context, r model.Request) (model.Reply, error) {
	in := sdk.ChatCompletionNewParams{Model: c.id, Messages: []sdk.ChatCompletionMessageParamUnion{sdk.SystemMessage(r.System)}}
	if c.own {
		in.MaxCompletionTokens = sdk.Int(r.MaxTokens)
	} else {
		in.MaxTokens = sdk.Int(r.MaxTokens)
	}
	for _, spec := range r.Tools {
		function := shared.FunctionDefinitionParam{Name: spec.Name, Description: sdk.String(spec.Description)}
		if err := json.Unmarshal(spec.Schema, &function.Parameters); err != nil {
			return model.Reply{}, err
		}
		in.Tools = append(in.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	for _, m := range r.Messages {
		in.Messages = append(in.Messages, c.messages(m)...)
	}
	var got response
	out, err := c.service.New(ctx, in, option.WithMiddleware(got.keep))
	switch err := got.failure(err); {
	case got.status >= http.StatusBadRequest && strings.Contains(got.errorMessage(), "/v1/responses"):
		return model.Reply{}, model.Classify(got.status, fmt.Errorf("give it api=responses in %s: %s", usage.EnvModel, got.errorMessage()))
	case err != nil:
		return model.Reply{}, err
	case out == nil:
		return model.Reply{}, errors.New("the response is empty")
	}
	reply := model.Reply{Tokens: tokens(out.Usage)}
	if len(out.Choices) == 0 {
		return reply, fmt.Errorf("the response has no choices: %s", got.errorMessage())
	}
	reply.Text, reply.Calls = content(out.Choices[0].Message)
	reply.Parts = parts(out.Choices[0].Message)
	reply.CutOff = out.Choices[0].FinishReason == "length"
	return reply, nil
}

func (c *chat) messages(m model.Message) (list []sdk.ChatCompletionMessageParamUnion) {
	if m.FromModel {
		return append(list, c.said(m))
	}
	for _, result := range m.Results {
		list = append(list, sdk.ToolMessage(result.JSON, result.ID))
	}
	if m.Text != "" {
		list = append(list, sdk.UserMessage(m.Text))
	}
	return list
}

func (c *chat) said(m model.Message) sdk.ChatCompletionMessageParamUnion {
	if len(m.Parts) == 0 && strings.Contains(strings.ToLower(c.id), "gemini") {
		// Gemini looks for a signature only on a message's first call.
		m.Parts = []model.Part{{Call: true, JSON: unsigned}}
	}
	said := sdk.AssistantMessage(m.Text)
	for part, call := range m.Ordered {
		if call == nil {
			said.OfAssistant.SetExtraFields(extras(part))
			continue
		}
		function := &sdk.ChatCompletionMessageFunctionToolCallParam{
			ID: call.ID, Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: call.Arguments},
		}
		function.SetExtraFields(extras(part))
		said.OfAssistant.ToolCalls = append(said.OfAssistant.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	return said
}

// parts returns the echoed keys of a message and then of each of its calls, or nil if there are none.
func parts(m sdk.ChatCompletionMessage) []model.Part {
	list := []model.Part{{JSON: echo(m.RawJSON())}}
	for _, call := range m.ToolCalls {
		list = append(list, model.Part{Call: true, JSON: echo(call.RawJSON())})
	}
	if !slices.ContainsFunc(list, func(part model.Part) bool { return part.JSON != "" }) {
		return nil
	}
	return list
}

// echo returns an object with only its echoed keys, or "" if it has none.
func echo(object string) string {
	var all map[string]json.RawMessage
	_ = json.Unmarshal([]byte(object), &all) // What is not an object has no keys.
	var members []string
	for _, key := range echoed {
		if value := string(all[key]); value != "" && value != "null" {
			members = append(members, fmt.Sprintf("%q:%s", key, value))
		}
	}
	if len(members) == 0 {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}"
}

// extras returns the keys that echo kept, as the SDK takes them.
func extras(part model.Part) map[string]any {
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(part.JSON), &members) // An empty part has none.
	fields := map[string]any{}
	for key, value := range members {
		fields[key] = value
	}
	return fields
}

func tokens(u sdk.CompletionUsage) *usage.TokenCount {
	if !u.JSON.PromptTokens.Valid() || !u.JSON.CompletionTokens.Valid() {
		return nil
	}
	// Some servers count a model's reasoning only in the total.
	return &usage.TokenCount{Input: u.PromptTokens, Output: max(u.CompletionTokens, u.TotalTokens-u.PromptTokens)}
}

func content(m sdk.ChatCompletionMessage) (text string, calls []model.Call) {
	text = m.Content
	// Some servers give the text as a list of parts.
	var parts []struct{ Type, Text string }
	if json.Unmarshal([]byte(m.JSON.Content.Raw()), &parts) == nil {
		var joined strings.Builder
		for _, part := range parts {
			if part.Type == "text" {
				joined.WriteString(part.Text)
			}
		}
		text = joined.String()
	}
	for _, call := range m.ToolCalls {
		// Some give the arguments as an object, and not as its text.
		arguments := call.Function.Arguments
		if raw := call.Function.JSON.Arguments.Raw(); strings.HasPrefix(raw, "{") {
			arguments = raw
		}
		calls = append(calls, model.Call{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
	}
	return cmp.Or(text, m.Refusal), calls
}
