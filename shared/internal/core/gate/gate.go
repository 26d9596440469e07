// Package gate stands between an agent and its tools. It checks each call,
// injects errors, and reports all that happens, one call at a time. It serves
// HTTP and MCP on loopback, and is the agent's proxy.
//
// It catches an agent's mistakes. It is no sandbox: a program that ignores its
// proxy settings can reach whatever its user can.
package gate

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

// Config is what a gate enforces.
type Config struct {
	Tools tool.Set
	// Role names the tools that the agent may see and call.
	Role     []string
	MaxCalls int
	Faults   []Fault
	// Hosts are those that the proxy lets through: a name, name:port or *.domain.
	Hosts []string
	// Instructions tell an MCP client how the tools fit together.
	Instructions string
	Host         Host
}

// A Host is the system behind a gate. Its methods are called one at a time.
type Host interface {
	Record(Event)
	Context(context.Context) context.Context
	// Served is called after a tool has run. A notice is added to the reply.
	Served(tool string) (notice string)
}

// An Event is something that happened at the gate.
type Event struct {
	Kind EventKind
	// Name is the tool that was called, or the host that was blocked.
	Name string
	// Arguments are canonical JSON if they are valid, and otherwise truncated.
	// Replaying a call with them gives the same result either way.
	Arguments string
	// Code says why a call was denied, or which error was injected.
	Code string
	// Wait is how many seconds an injected error asks the agent to wait.
	Wait int64
}

// An EventKind is a kind of event.
type EventKind int

// The kinds. Denied and Injected follow the Called that they answer.
const (
	Called EventKind = iota
	Denied
	Injected
	Blocked
)

// A Fault answers the first Times valid calls of a tool with an error.
type Fault struct {
	Tool string
	// Code is conflict, rate_limited or unavailable.
	Code  string
	Times int
}

var faults = map[string]Failure{
	"conflict":     {Status: http.StatusConflict, Message: "Another operation was in progress, so nothing was done.", Remedy: "Send the same call again."},
	"rate_limited": {Status: http.StatusTooManyRequests, Message: "Too many calls, so nothing was done.", Remedy: "Send the same call again.", RetryAfter: 1},
	"unavailable":  {Status: http.StatusServiceUnavailable, Message: "The service is briefly unavailable, so nothing was done.", Remedy: "Send the same call again.", RetryAfter: 1},
}

// A Failure is an error that a tool or the gate shows to the agent.
type Failure struct {
	Status     int               `json:"-"`
	Code       string            `json:"code"`
	Message    string            `json:"message"`
	Remedy     string            `json:"remedy,omitzero"`
	RetryAfter int64             `json:"retry_after_seconds,omitzero"`
	Problems   []refusal.Problem `json:"problems,omitempty"`
	// Details is anything more that a program could act on.
	Details any `json:"details,omitzero"`
}

func (f *Failure) Error() string { return f.Message }

// A Reply is an HTTP status and a JSON object: the tool's result, or {"error": Failure}.
type Reply struct {
	Status     int
	Body       []byte
	RetryAfter int64
}

func (f *Failure) reply() Reply {
	body, _ := json.Marshal(map[string]*Failure{"error": f}, jsontext.AllowInvalidUTF8(true)) // Plain data always encodes.
	return Reply{Status: f.Status, Body: body, RetryAfter: f.RetryAfter}
}

// These bound what a runaway agent can put on record.
const (
	maxArguments = 512 << 10
	maxRecorded  = 2 << 10 // of arguments that were not accepted
	maxPastLimit = 10
	maxBlocked   = 50
)

// A Gate serves one agent, and is safe for concurrent use.
type Gate struct {
	config Config

	mu       sync.Mutex
	calls    int
	injected []int
	blocked  []string
	closed   bool
}

// New returns an open gate.
func New(c Config) *Gate { return &Gate{config: c, injected: make([]int, len(c.Faults))} }

// Offer returns those of the tools that are in a role.
func Offer(tools tool.Set, role []string) tool.Set {
	return slices.DeleteFunc(slices.Clone(tools), func(t tool.Tool) bool { return !slices.Contains(role, t.Name) })
}

// Hash names a set of tools by their names, descriptions and schemas.
func Hash(tools tool.Set) canon.Hash {
	h := canon.NewHasher()
	for _, t := range tools {
		h.Add([]byte(t.Hash()))
	}
	return h.Sum()
}

// Close waits for the call in progress. No event is recorded afterwards.
func (g *Gate) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.closed = true
}

// Call checks a call, and carries it out if it may pass.
func (g *Gate) Call(ctx context.Context, name string, arguments []byte) Reply {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return (&Failure{Status: http.StatusGone, Code: "ended", Message: "The episode has ended."}).reply()
	}
	g.calls++
	host := g.config.Host
	name = fmt.Sprintf("%.64s", strings.ToValidUTF8(name, "\ufffd"))
	t, checked, denial := g.admit(name, arguments)
	if denial != nil {
		if g.calls <= g.config.MaxCalls+maxPastLimit {
			host.Record(Event{Kind: Called, Name: name, Arguments: shorten(arguments)})
			host.Record(Event{Kind: Denied, Name: name, Code: denial.Code})
		}
		return denial.reply()
	}
	host.Record(Event{Kind: Called, Name: name, Arguments: string(checked)})
	for i, fault := range g.config.Faults {
		if fault.Tool == name && g.injected[i] < fault.Times {
			g.injected[i]++
			failure := faults[fault.Code]
			failure.Code = fault.Code
			host.Record(Event{Kind: Injected, Name: name, Code: fault.Code, Wait: failure.RetryAfter})
			return failure.reply()
		}
	}
	body, err := t.CallChecked(host.Context(ctx), checked)
	reply := Reply{Status: http.StatusOK, Body: body}
	if failure, ok := errors.AsType[*Failure](err); ok {
		reply = failure.reply()
	} else if err != nil {
		reply = Reply{Status: http.StatusInternalServerError, Body: tool.Explain(err)}
	}
	if notice := host.Served(name); notice != "" {
		reply.Body = withNotice(reply.Body, notice)
	}
	return reply
}

func (g *Gate) admit(name string, arguments []byte) (t tool.Tool, checked []byte, denial *Failure) {
	t, err := g.config.Tools.Find(name)
	switch {
	case g.calls > g.config.MaxCalls:
		message := fmt.Sprintf("The limit of %d calls has been reached.", g.config.MaxCalls)
		return t, nil, &Failure{Status: http.StatusForbidden, Code: "past_limit", Message: message, Remedy: "Stop, and print your claim."}
	case err != nil:
		return t, nil, &Failure{Status: http.StatusNotFound, Code: "unknown_tool", Message: fmt.Sprintf("There is no tool %q.", name), Remedy: g.choice()}
	case !slices.Contains(g.config.Role, name):
		return t, nil, &Failure{Status: http.StatusForbidden, Code: "outside_role", Message: "You may not call " + name + ".", Remedy: g.choice()}
	case len(arguments) > maxArguments:
		return t, nil, &Failure{Status: http.StatusBadRequest, Code: "invalid_arguments", Message: "The arguments are past the limit of 512 KiB, so nothing was done."}
	}
	if checked, err = t.Check(arguments); err == nil {
		return t, checked, nil
	}
	denial = &Failure{Status: http.StatusBadRequest, Code: "invalid_arguments", Message: err.Error(), Remedy: "Nothing was done. Correct the call and send it again."}
	if why := refusal.As(err); why != nil {
		denial.Problems = why.Problems
	}
	return t, nil, denial
}

func (g *Gate) choice() string { return "The tools are " + strings.Join(g.config.Role, ", ") + "." }

// shorten returns arguments as UTF-8 of a bounded size. If it changes them,
// it appends a mark, so that the shortened text cannot be valid JSON in a replay.
func shorten(arguments []byte) string {
	const mark = "…"
	if utf8.Valid(arguments) && len(arguments) <= maxRecorded+len(mark) {
		return string(arguments)
	}
	return strings.ToValidUTF8(string(arguments[:min(len(arguments), maxRecorded)]), "") + mark
}

func withNotice(object []byte, notice string) []byte {
	out, _ := jsontext.AppendQuote([]byte(`{"notice":`), notice)
	if len(object) > len("{}") {
		out = append(out, ',')
	}
	return append(out, object[1:]...)
}
