package ucp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A failure is what an answer says went wrong, in any of the forms that the releases and their merchants have.
type failure struct {
	// ID is set if the answer is a checkout after all.
	ID          string    `json:"id,omitzero"`
	Code        string    `json:"code,omitzero"`
	Content     string    `json:"content,omitzero"`
	ContinueURL string    `json:"continue_url,omitzero"`
	Messages    []Message `json:"messages,omitzero"`
	// RetryAfter is in seconds.
	RetryAfter float64 `json:"retry_after,omitzero"`
	// Errors is [Older]'s list, which its Python merchant puts inside Detail.
	Errors []struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"errors,omitzero"`
	Detail jsontext.Value `json:"detail,omitzero"`
}

func readFailure(data []byte) (f failure) {
	decode(data, &f)
	if f.Detail.Kind() == '{' {
		decode(f.Detail.Clone(), &f)
	}
	if len(f.Errors) > 0 {
		f.Code, f.Content = cmp.Or(f.Code, f.Errors[0].Code), cmp.Or(f.Content, f.Errors[0].Message)
	}
	return f
}

// code returns the answer's own code, or else that of its first error, in lower case.
func (f failure) code() string {
	if i := slices.IndexFunc(f.Messages, func(m Message) bool { return m.Type == "error" }); f.Code == "" && i >= 0 {
		return strings.ToLower(f.Messages[i].Code)
	}
	return strings.ToLower(f.Code)
}
