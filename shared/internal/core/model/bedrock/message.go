package bedrock

import (
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
)

// A kept block is what a [model.Part] holds: redacted reasoning, reasoning
// whose Text has a Signature, or else plain text that stood among those.
type kept struct {
	Text      string `json:"text,omitzero"`
	Signature string `json:"signature,omitzero"`
	Redacted  []byte `json:"redacted,omitempty"`
}

// keep returns reasoning that is signed or redacted. Other reasoning is dropped,
// since models such as Nova Pro refuse it when it is sent back.
func keep(block types.ReasoningContentBlock) (_ kept, ok bool) {
	switch block := block.(type) {
	case *types.ReasoningContentBlockMemberReasoningText:
		signature := aws.ToString(block.Value.Signature)
		return kept{Text: aws.ToString(block.Value.Text), Signature: signature}, signature != ""
	case *types.ReasoningContentBlockMemberRedactedContent:
		return kept{Redacted: block.Value}, len(block.Value) > 0
	}
	return kept{}, false
}

func (k kept) part() model.Part {
	encoded, _ := json.Marshal(k, jsontext.AllowInvalidUTF8(true)) // Strings and bytes always encode.
	return model.Part{JSON: string(encoded)}
}

func blockOf(part model.Part) types.ContentBlock {
	var k kept
	_ = json.Unmarshal([]byte(part.JSON), &k) // This package wrote it.
	switch {
	case len(k.Redacted) > 0:
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberRedactedContent{Value: k.Redacted}}
	case k.Signature != "":
		return &types.ContentBlockMemberReasoningContent{Value: &types.ReasoningContentBlockMemberReasoningText{
			Value: types.ReasoningTextBlock{Text: &k.Text, Signature: &k.Signature},
		}}
	}
	return &types.ContentBlockMemberText{Value: k.Text}
}

func message(m model.Message) types.Message {
	out := types.Message{Role: types.ConversationRoleUser}
	if m.FromModel {
		out.Role = types.ConversationRoleAssistant
	}
	if m.Text != "" && len(m.Parts) == 0 {
		out.Content = append(out.Content, &types.ContentBlockMemberText{Value: m.Text})
	}
	for part, call := range m.Ordered {
		if call == nil {
			out.Content = append(out.Content, blockOf(part))
			continue
		}
		out.Content = append(out.Content, &types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{
			ToolUseId: &call.ID, Name: &call.Name, Input: document.NewLazyDocument(object([]byte(call.Arguments))),
		}})
	}
	// Not every model takes a result's status, and a refusal's text says that it is one.
	for _, result := range m.Results {
		out.Content = append(out.Content, &types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{
			ToolUseId: &result.ID, Content: []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: result.JSON}},
		}})
	}
	return out
}

func reply(out *bedrockruntime.ConverseOutput) (model.Reply, error) {
	r := model.Reply{CutOff: out.StopReason == types.StopReasonMaxTokens || out.StopReason == types.StopReasonModelContextWindowExceeded}
	if u := out.Usage; u != nil && u.InputTokens != nil && u.OutputTokens != nil {
		cached := int64(aws.ToInt32(u.CacheReadInputTokens)) + int64(aws.ToInt32(u.CacheWriteInputTokens))
		r.Tokens = &usage.TokenCount{Input: int64(*u.InputTokens) + cached, Output: int64(*u.OutputTokens)}
	}
	said, ok := out.Output.(*types.ConverseOutputMemberMessage)
	if !ok {
		return r, errors.New("the response has no message")
	}
	var parts []model.Part
	var reasoned bool
	for _, block := range said.Value.Content {
		switch block := block.(type) {
		case *types.ContentBlockMemberReasoningContent:
			if k, ok := keep(block.Value); ok {
				parts, reasoned = append(parts, k.part()), true
			}
		case *types.ContentBlockMemberText:
			r.Text += block.Value
			if strings.TrimSpace(block.Value) != "" { // Bedrock refuses a blank block.
				parts = append(parts, kept{Text: block.Value}.part())
			}
		case *types.ContentBlockMemberToolUse:
			var arguments []byte
			if block.Value.Input != nil {
				var err error
				if arguments, err = block.Value.Input.MarshalSmithyDocument(); err != nil {
					return r, err
				}
			}
			r.Calls = append(r.Calls, model.Call{ID: aws.ToString(block.Value.ToolUseId), Name: aws.ToString(block.Value.Name), Arguments: string(arguments)})
			parts = append(parts, model.Part{Call: true})
		}
	}
	if reasoned {
		r.Parts = parts
	}
	return r, nil
}
