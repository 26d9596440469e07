package openai

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
)

// A responder asks through the Responses API. It has the provider store
// nothing, so each request carries the whole conversation, reasoning included.
type responder struct {
	service responses.ResponseService
	id      string
	// reasons is false for a model that refuses to be asked for encrypted reasoning.
	reasons bool
}

func (p *responder) Ask(ctx context.Context, r model.Request) (model.Reply, error) {
	in := responses.ResponseNewParams{Model: p.id, Instructions: sdk.String(r.System), MaxOutputTokens: sdk.Int(r.MaxTokens), Store: sdk.Bool(false)}
	if p.reasons {
		in.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	for _, spec := range r.Tools {
		// Strict mode allows no optional key. Each tool checks its own arguments.
		function := &responses.FunctionToolParam{Name: spec.Name, Description: sdk.String(spec.Description), Strict: sdk.Bool(false)}
		if err := json.Unmarshal(spec.Schema, &function.Parameters); err != nil {
			return model.Reply{}, err
		}
		in.Tools = append(in.Tools, responses.ToolUnionParam{OfFunction: function})
	}
	for _, m := range r.Messages {
		in.Input.OfInputItemList = append(in.Input.OfInputItemList, items(m)...)
	}
	var got response
	out, err := p.service.New(ctx, in, option.WithMiddleware(got.keep))
	if err := got.failure(err); err != nil {
		return model.Reply{}, err
	}
	if out == nil {
		return model.Reply{}, errors.New("the response is empty")
	}
	reply := output(out.Output)
	reply.CutOff = out.Status == responses.ResponseStatusIncomplete
	if u := out.Usage; u.JSON.InputTokens.Valid() && u.JSON.OutputTokens.Valid() {
		reply.Tokens = &usage.TokenCount{Input: u.InputTokens, Output: max(u.OutputTokens, u.TotalTokens-u.InputTokens)}
	}
	if out.Status == responses.ResponseStatusFailed || !out.JSON.Output.Valid() {
		return reply, fmt.Errorf("the response has no output: %s", got.errorMessage())
	}
	return reply, nil
}

// output reads a response's items. Each becomes a part: a call keeps its item's id, and any other is kept whole.
func output(list []responses.ResponseOutputItemUnion) (reply model.Reply) {
	portable := true
	for _, item := range list {
		switch item.Type {
		case "reasoning":
			portable = portable && item.EncryptedContent != ""
			reply.Parts = append(reply.Parts, model.Part{JSON: item.RawJSON()})
		case "message":
			for _, content := range item.Content {
				reply.Text += content.Text + content.Refusal
			}
			reply.Parts = append(reply.Parts, model.Part{JSON: item.RawJSON()})
		case "function_call":
			call := item.AsFunctionCall()
			id, _ := json.Marshal(call.ID) // A string always encodes.
			reply.Calls = append(reply.Calls, model.Call{ID: call.CallID, Name: call.Name, Arguments: call.Arguments})
			reply.Parts = append(reply.Parts, model.Part{Call: true, JSON: string(id)})
		}
	}
	if !portable {
		// The provider would look for the reasoning in its store, and it refuses the other items' ids without it.
		reply.Parts = nil
	}
	return reply
}

func items(m model.Message) (list []responses.ResponseInputItemUnionParam) {
	for _, result := range m.Results {
		item := responses.ResponseInputItemParamOfFunctionCallOutput(result.JSON)
		item.OfFunctionCallOutput.CallID = sdk.String(result.ID)
		list = append(list, item)
	}
	if m.Text != "" && len(m.Parts) == 0 {
		role := responses.EasyInputMessageRoleUser
		if m.FromModel {
			role = responses.EasyInputMessageRoleAssistant
		}
		item := responses.ResponseInputItemParamOfMessage(m.Text, role)
		item.OfMessage.Type = responses.EasyInputMessageTypeMessage // OpenAI can do without this, but llama.cpp cannot.
		list = append(list, item)
	}
	for part, call := range m.Ordered {
		if call == nil {
			list = append(list, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(part.JSON)))
			continue
		}
		item := responses.ResponseInputItemParamOfFunctionCall(call.Arguments, call.ID, call.Name)
		var id string
		if json.Unmarshal([]byte(part.JSON), &id) == nil && id != "" {
			item.OfFunctionCall.ID = sdk.String(id)
		}
		list = append(list, item)
	}
	return list
}
