package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

type inputItem struct {
	Type, ID, Role, Phase, Arguments string
	CallID                           string `json:"call_id"`
	Encrypted                        string `json:"encrypted_content"`
	Summary                          []any
}

func checkResponses(f family, _ *http.Request, body []byte) error {
	var in struct {
		Model, Instructions string
		MaxTokens           int `json:"max_output_tokens"`
		Store               *bool
		Include             []string
		Input               []inputItem
		Tools               []struct {
			Type, Name string
			Strict     *bool
		}
	}
	switch err := json.Unmarshal(body, &in); {
	case err != nil:
		return err
	case in.Model == "" || in.Instructions == "" || in.MaxTokens < 1 || len(in.Tools) == 0 || in.Tools[0].Type != "function" || in.Tools[0].Name == "":
		return errors.New("it needs a model, instructions, max_output_tokens and functions")
	case in.Tools[0].Strict == nil || *in.Tools[0].Strict:
		return errors.New("a strict function may have no optional key")
	case in.Store == nil || *in.Store:
		return errors.New("this organisation lets nothing be stored")
	case slices.Contains(in.Include, "reasoning.encrypted_content") != (f == gpt5):
		return errors.New("a model that reasons must be asked for its encrypted reasoning, and no other may be")
	}
	return checkItems(f, in.Input)
}

func checkItems(f family, items []inputItem) error {
	var awaited []string
	// reasoning is that of an item which no call has followed yet.
	var reasoning string
	for i, item := range items {
		switch item.Type {
		case "reasoning":
			if reasoning = item.Encrypted; reasoning == "" || item.Summary == nil || f != gpt5 {
				return fmt.Errorf("item %d is reasoning that was not stored", i)
			}
		case "function_call":
			var want inputItem
			if f == gpt5 && f.made(item.CallID) {
				want = inputItem{ID: "fc_" + item.CallID, Encrypted: sign(item.CallID)}
			}
			if reasoning != want.Encrypted || f == gpt5 && item.ID != want.ID || !json.Valid([]byte(item.Arguments)) {
				return fmt.Errorf("item %d is a call that is malformed, or does not follow its reasoning", i)
			}
			awaited, reasoning = append(awaited, item.CallID), ""
		case "function_call_output":
			if len(awaited) == 0 || item.CallID != awaited[0] {
				return fmt.Errorf("item %d answers no call", i)
			}
			awaited = awaited[1:]
		default:
			if item.Type != "message" || item.Role == "" || reasoning != "" && item.Phase != "commentary" {
				return fmt.Errorf("item %d is a message that has lost its type, its role or its phase", i)
			}
		}
	}
	if len(awaited) > 0 || reasoning != "" {
		return errors.New("a call has no output, or reasoning lacks the item that followed it")
	}
	return nil
}

func answerResponses(f family, h http.Header, turn Turn) object {
	if turn.Status != 0 {
		return answerChat(f, h, turn)
	}
	output := []object{}
	reason := func(id string) {
		if f == gpt5 {
			output = append(output, object{"type": "reasoning", "id": "rs_" + id, "summary": []any{}, "encrypted_content": sign(id)})
		}
	}
	if len(turn.Calls) > 0 {
		reason(turn.Calls[0].ID)
	}
	if turn.Text != "" {
		output = append(output, object{
			"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "phase": "commentary",
			"content": []object{{"type": "output_text", "text": turn.Text, "annotations": []any{}}},
		})
	}
	for i, call := range turn.Calls {
		if i > 0 {
			reason(call.ID)
		}
		output = append(output, object{
			"type": "function_call", "id": "fc_" + call.ID, "call_id": call.ID, "name": call.Name, "arguments": call.Arguments, "status": "completed",
		})
	}
	out := object{"id": "resp_1", "object": "response", "status": "completed", "output": output}
	if turn.CutOff {
		out["status"], out["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	if t := turn.Tokens; t != nil {
		out["usage"] = object{"input_tokens": t.Input, "output_tokens": t.Output, "total_tokens": t.Total()}
	}
	return out
}
