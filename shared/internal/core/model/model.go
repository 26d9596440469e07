// Package model lets a language model call tools, within limits on turns,
// tokens, time and money. The providers' SDKs are in the packages below it,
// which only a main imports.
package model

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

// A Provider asks one model. It sends each request once, and never again by
// itself. Any error but a [*Failure] counts as a call that may have been billed.
type Provider interface {
	Ask(ctx context.Context, r Request) (Reply, error)
}

// A Connector returns the provider of a model. It calls no model.
type Connector func(ctx context.Context, m usage.Model) (Provider, error)

// A Request is a conversation so far.
type Request struct {
	System string `json:"system"`
	// Messages alternate, starting and ending with one to the model.
	Messages  []Message   `json:"messages"`
	Tools     []tool.Spec `json:"tools"`
	MaxTokens int64       `json:"max_tokens"`
}

// A Message is one side's turn. Only the model's has Calls, and only ours Results.
type Message struct {
	FromModel bool     `json:"from_model,omitzero"`
	Text      string   `json:"text,omitzero"`
	Calls     []Call   `json:"calls,omitempty"`
	Results   []Result `json:"results,omitempty"`
	// Parts are those of the reply that this message repeats, and Author is the
	// model that gave them. No other model is sent them.
	Parts  []Part `json:"parts,omitempty"`
	Author string `json:"author,omitzero"`
	// written is the provider's count of that reply's tokens, or 0 if it gave none.
	written int64
}

// keepParts has the message carry the parts of a reply back to its author.
func (m *Message) keepParts(reply Reply, author string) {
	m.Parts, m.Author = reply.Parts, author
	if reply.Tokens != nil {
		m.written = reply.Tokens.Output
	}
}

// A Part is a piece of a reply that its provider wants back unchanged and in its
// place, such as signed reasoning. Only that provider's package can read it.
type Part struct {
	// Call is true if the part stands for the next of the reply's calls.
	Call bool   `json:"call,omitzero"`
	JSON string `json:"json,omitzero"`
}

// Ordered yields each part of a model's message in turn, with the call that it
// stands for, if any. Calls that have no part come last, each with an empty one.
func (m Message) Ordered(yield func(Part, *Call) bool) {
	calls := m.Calls
	for _, part := range m.Parts {
		var call *Call
		if part.Call {
			if len(calls) == 0 {
				continue
			}
			call, calls = &calls[0], calls[1:]
		}
		if !yield(part, call) {
			return
		}
	}
	for i := range calls {
		if !yield(Part{Call: true}, &calls[i]) {
			return
		}
	}
}

// A Call asks for a tool. In a [Reply], its Arguments may be any text;
// in a [Request], they are a JSON object.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// A Result answers the call with the same ID.
type Result struct {
	ID     string `json:"id"`
	JSON   string `json:"json"`
	Failed bool   `json:"failed,omitzero"`
}

// A Reply is what a model said.
type Reply struct {
	Text  string `json:"text,omitzero"`
	Calls []Call `json:"calls,omitempty"`
	// Parts is empty unless the provider wants more back than the text and the calls.
	Parts []Part `json:"parts,omitempty"`
	// CutOff is true if it ran out of room before it had finished.
	CutOff bool `json:"cut_off,omitzero"`
	// Tokens is the provider's count, or nil if it gave none.
	Tokens *usage.TokenCount `json:"-"`
}
