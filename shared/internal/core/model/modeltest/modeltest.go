// Package modeltest serves scripted models on loopback, in each provider's wire
// format. It links no SDK, and refuses a request that the provider would.
//
// A model whose id holds the name of a family behaves as that family does:
//
//	gemini    signs its first call, and wants the signature back
//	deepseek  gives reasoning_content, and wants it back
//	gpt-5     takes tools only through Responses, and wants its reasoning items back
//	claude    gives signed and redacted reasoning, and wants both back in their places
//	nova-pro  gives unsigned reasoning, and refuses to take it back
package modeltest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
)

// A Turn is one answer in a script.
type Turn struct {
	model.Reply
	// Status, if set, is an HTTP error in place of the reply.
	Status int
	// Before, if set, runs first. Its context ends when the caller hangs up.
	Before func(context.Context)
}

// Calls returns a turn that calls one tool, and uses 1,000 tokens in and 100 out.
func Calls(name, arguments string) Turn {
	return Turn{Reply: model.Reply{Calls: []model.Call{{Name: name, Arguments: arguments}}, Tokens: &usage.TokenCount{Input: 1000, Output: 100}}}
}

// A Script answers with its turns in order, and then repeats the last.
type Script struct {
	turns    []Turn
	mu       sync.Mutex
	requests []string
}

// New returns a script.
func New(turns ...Turn) *Script { return &Script{turns: turns} }

// Requests returns the body of each request so far.
func (s *Script) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Script) next(ctx context.Context, request []byte) Turn {
	s.mu.Lock()
	n := len(s.requests)
	s.requests = append(s.requests, string(request))
	s.mu.Unlock()
	turn := s.turns[min(n, len(s.turns)-1)]
	turn.Calls = slices.Clone(turn.Calls)
	for i := range turn.Calls {
		turn.Calls[i].ID = fmt.Sprintf("use_%d_%d", n, i)
	}
	if turn.Before != nil {
		turn.Before(ctx)
	}
	return turn
}

// Ask makes a script a [model.Provider], for tests that need no SDK.
func (s *Script) Ask(ctx context.Context, r model.Request) (model.Reply, error) {
	request, err := json.Marshal(r)
	if err != nil {
		return model.Reply{}, err
	}
	turn := s.next(ctx, request)
	if turn.Status != 0 {
		return model.Reply{}, model.Classify(turn.Status, fmt.Errorf("scripted HTTP %d", turn.Status))
	}
	if err := ctx.Err(); err != nil {
		return model.Reply{}, err
	}
	return turn.Reply, nil
}

// Connect is a [model.Connector] that gives the script for any model.
func (s *Script) Connect(context.Context, usage.Model) (model.Provider, error) { return s, nil }

// Serve serves the script in every format until the test ends, and returns its URL.
func (s *Script) Serve(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		check, answer := checkChat, answerChat
		switch {
		case err != nil:
			return
		case strings.HasPrefix(r.URL.Path, "/model/") && strings.HasSuffix(r.URL.Path, "/converse"):
			check, answer = checkConverse, answerConverse
		case strings.HasSuffix(r.URL.Path, "/responses"):
			check, answer = checkResponses, answerResponses
		case !strings.HasSuffix(r.URL.Path, "/chat/completions"):
			t.Errorf("a request for %s", r.URL.Path)
		}
		turn := Turn{Status: http.StatusBadRequest}
		f := familyOf(r, body)
		if err := check(f, r, body); err != nil {
			t.Errorf("the provider would refuse this request: %v\n%s", err, body)
		} else {
			turn = s.next(r.Context(), body)
		}
		w.Header().Set("Content-Type", "application/json")
		for i := range turn.Calls {
			turn.Calls[i].ID = string(f) + turn.Calls[i].ID
		}
		reply := answer(f, w.Header(), turn)
		if turn.Status != 0 {
			w.WriteHeader(turn.Status)
		}
		_ = json.NewEncoder(w).Encode(reply) // The caller may have hung up.
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// A family is a kind of model with rules of its own, or "" for any other.
// Its name starts the id of each call that it makes.
type family string

const (
	gemini   family = "gemini"
	deepseek family = "deepseek"
	gpt5     family = "gpt-5"
	claude   family = "claude"
	novaPro  family = "nova-pro"
)

func familyOf(r *http.Request, body []byte) family {
	var in struct{ Model string }
	_ = json.Unmarshal(body, &in) // The format's own check reports a body that cannot be read.
	for _, f := range []family{gemini, deepseek, gpt5, claude, novaPro} {
		if strings.Contains(r.URL.Path+in.Model, string(f)) {
			return f
		}
	}
	return ""
}

func (f family) made(id string) bool { return f != "" && strings.HasPrefix(id, string(f)) }

// sign returns what stands for the reasoning behind the call with an id.
func sign(id string) string { return "signed<" + id + ">" }

type object = map[string]any
