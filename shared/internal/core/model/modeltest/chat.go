package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

func checkChat(f family, _ *http.Request, body []byte) error {
	var in struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		Tools     []struct {
			Type     string
			Function struct{ Parameters object }
		}
		Messages []struct {
			Role      string
			Answers   string `json:"tool_call_id"`
			Reasoning string `json:"reasoning_content"`
			ToolCalls []struct {
				ID, Type string
				Extra    struct {
					Google struct {
						Signature string `json:"thought_signature"`
					}
				} `json:"extra_content"`
				Function struct{ Arguments string }
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return err
	}
	if in.Model == "" || in.MaxTokens < 1 || len(in.Tools) == 0 || in.Tools[0].Type != "function" || in.Tools[0].Function.Parameters["additionalProperties"] != false {
		return errors.New("it needs a model, max_tokens, and functions that forbid extra keys")
	}
	if f == gpt5 {
		return errors.New("function tools with reasoning are not supported here; use /v1/responses")
	}
	var awaited []string
	for i, m := range in.Messages {
		switch {
		case len(awaited) > 0 && m.Role == "tool" && m.Answers == awaited[0]:
			awaited = awaited[1:]
		case len(awaited) > 0 || m.Role == "tool":
			return fmt.Errorf("message %d is not the answer to a tool call", i)
		}
		for j, call := range m.ToolCalls {
			var signature, reasoning string
			switch {
			case j > 0:
				reasoning = m.Reasoning
			case f == gemini && f.made(call.ID):
				signature = sign(call.ID)
			case f == gemini:
				signature = "skip_thought_signature_validator"
			case f == deepseek && f.made(call.ID):
				reasoning = sign(call.ID)
			}
			if call.Extra.Google.Signature != signature || m.Reasoning != reasoning {
				return fmt.Errorf("message %d lacks its reasoning or signature, or has another's", i)
			}
			if awaited = append(awaited, call.ID); call.Type != "function" || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("message %d has a malformed tool call", i)
			}
		}
	}
	if len(awaited) > 0 {
		return errors.New("a tool call has no answer")
	}
	return nil
}

func answerChat(f family, _ http.Header, turn Turn) object {
	if turn.Status != 0 {
		return object{"error": object{"message": "Refused for account 123456789012.", "type": "requests", "param": nil, "code": "refused"}}
	}
	message, finish := object{"role": "assistant", "content": nil}, "stop"
	if turn.Text != "" {
		message["content"] = turn.Text
	}
	var calls []object
	for _, call := range turn.Calls {
		calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	if len(calls) > 0 && f == gemini {
		calls[0]["extra_content"] = object{"google": object{"thought_signature": sign(turn.Calls[0].ID)}}
	}
	if len(calls) > 0 && f == deepseek {
		message["reasoning_content"] = sign(turn.Calls[0].ID)
	}
	if turn.CutOff {
		finish = "length"
	}
	out := object{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "scripted",
		"choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
	}
	if t := turn.Tokens; t != nil {
		out["usage"] = object{"prompt_tokens": t.Input, "completion_tokens": t.Output, "total_tokens": t.Total()}
	}
	return out
}
