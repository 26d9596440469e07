package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/tool"
)

const (
	// callsPerTurn is the most tool calls that are run from one reply.
	callsPerTurn = 8
	// repeats is how often the same reply may come in a row.
	repeats = 3
)

// A Caller runs tasks on models.
type Caller struct {
	Models  []usage.Model
	Connect Connector
	Now     func() time.Time
	// Sleep, if set, stands in for the wait before a model is asked again.
	Sleep func(context.Context, time.Duration) error
}

// A Task is something for a model to do. Its tools must be deterministic,
// so that a second attempt makes the same requests and can reuse the logged replies.
type Task struct {
	System, Prompt string
	Tools          tool.Set
	// Goal names the tool whose first successful call ends the task.
	Goal string
	// First, if set, names a tool whose result the model must have been sent before it may call Goal.
	First string
}

// An Ending is how a task ended.
type Ending struct {
	// Model is the last model that answered, and Text its last text outside a tool call.
	Model, Text string
	// Failure says in a sentence why the goal was not reached, if it was not.
	Failure string
	// Refused is what the goal's tool last said was wrong with a call.
	Refused string
	// Detail is a provider's message about a failure, as in [allowance.Result].
	Detail string
	// Toolless is true if the model answered, but never called a tool.
	Toolless bool
}

// Run has the ticket's models work on a task. A model's failure is reported in the
// Ending. An error means that the call log could not be read or written, or that ctx ended.
func (c *Caller) Run(ctx context.Context, log allowance.CallLog, ticket allowance.Ticket, task Task) (Ending, error) {
	t := &conversation{
		Task:    task,
		meter:   meter{Caller: c, log: log, ticket: ticket, providers: map[string]Provider{}},
		request: Request{System: task.System, Messages: []Message{{Text: task.Prompt}}, Tools: task.Tools.Specs(), MaxTokens: replyTokens},
		ids:     map[string]bool{},
	}
	err := t.run(ctx)
	if why, ok := errors.AsType[stopError](err); ok {
		t.ending.Failure, t.ending.Detail = string(why), t.meter.detail
		return t.ending, nil
	}
	return t.ending, err
}

type conversation struct {
	Task
	meter   meter
	request Request
	ending  Ending
	ids     map[string]bool
	// firstDone is true once the result of First is in the conversation.
	firstDone bool
}

func (t *conversation) run(ctx context.Context) error {
	var previous string
	var same, idle int
	for range t.meter.ticket.Limits.Turns {
		reply, err := t.meter.ask(ctx, t.request)
		if err != nil {
			return err
		}
		t.meter.detail = ""
		t.ending.Model, t.ending.Text = t.meter.ticket.Models[t.meter.current].Name, cmp.Or(withoutReasoning(reply.Text), t.ending.Text)
		t.ending.Toolless = len(t.ids) == 0 && len(reply.Calls) == 0
		if reply.CutOff || len(reply.Calls) == 0 {
			if idle++; idle > 1 {
				return t.gaveUp(reply)
			}
			t.remind(reply)
			continue
		}
		if calls := fingerprint(reply.Calls); calls != previous {
			previous, same = calls, 0
		}
		if same++; same == repeats {
			return stopError(fmt.Sprintf("The model was stopped after making the same call %d times in a row.", repeats))
		}
		if done, err := t.answer(ctx, reply); done || err != nil {
			return err
		}
	}
	return stopError(fmt.Sprintf("The model was stopped at the limit of %d turns.", t.meter.ticket.Limits.Turns))
}

var reasoningTags = regexp.MustCompile(`(?s)<think(ing)?>.*?(</think(ing)?>|$)`)

func withoutReasoning(text string) string {
	return strings.TrimSpace(reasoningTags.ReplaceAllString(text, ""))
}

func (t *conversation) gaveUp(reply Reply) error {
	if reply.CutOff {
		return stopError("The model's reply was cut off.")
	}
	return stopError("The model ended without a valid call of " + t.Goal + ".")
}

// remind gives a model one more turn after a reply that cannot be acted on.
// The calls in a reply that was cut off may be half written, so none is run.
func (t *conversation) remind(reply Reply) {
	reminder := "Only tool calls count. Finish by calling " + t.Goal + "."
	if reply.CutOff {
		reminder = "Your reply was cut off, so nothing in it was done. Be brief, and finish by calling " + t.Goal + "."
	}
	text := fmt.Sprintf("%.1000s", strings.TrimSpace(reply.Text))
	said := Message{FromModel: true, Text: cmp.Or(text, "(no text)")}
	// Providers refuse reasoning that was cut off, or that nothing follows.
	if len(reply.Parts) > 0 && !reply.CutOff && text != "" {
		said.keepParts(reply, t.ending.Model)
	}
	t.request.Messages = append(t.request.Messages, said, Message{Text: reminder})
}

// answer runs a reply's calls, and reports whether one reached the goal.
// Every call is answered, since a provider that signs a reply wants all of it back.
func (t *conversation) answer(ctx context.Context, reply Reply) (done bool, _ error) {
	said, answer := Message{FromModel: true, Text: strings.TrimSpace(reply.Text)}, Message{}
	if len(reply.Parts) > 0 {
		said.keepParts(reply, t.ending.Model)
	}
	firstDone := t.firstDone
	for i, call := range reply.Calls {
		result, err := t.perform(ctx, i, call)
		firstDone = firstDone || err == nil && call.Name == t.First
		switch {
		case err == nil && call.Name == t.Goal:
			return true, nil
		case ctx.Err() != nil:
			return false, ctx.Err()
		case err != nil:
			result = tool.Explain(err)
		}
		if why := refusal.As(err); why != nil && call.Name == t.Goal {
			t.ending.Refused = why.Message
			if len(why.Problems) > 0 {
				t.ending.Refused = why.Problems[0].String()
			}
		}
		call = t.sanitize(call)
		said.Calls, answer.Results = append(said.Calls, call), append(answer.Results, Result{ID: call.ID, JSON: string(result), Failed: err != nil})
	}
	t.request.Messages = append(t.request.Messages, said, answer)
	t.firstDone = firstDone
	return false, nil
}

// perform runs the call at an index in a reply, unless it is one too many or comes too early.
func (t *conversation) perform(ctx context.Context, index int, call Call) ([]byte, error) {
	switch {
	case index >= callsPerTurn:
		return nil, refusal.New(refusal.LimitExceeded, "Only the first %d calls of a reply are run.", callsPerTurn).Then("Make this one again.")
	case call.Name == t.Goal && t.First != "" && !t.firstDone:
		return nil, refusal.Invalid("It came before the result of %s.", t.First).Then("Read that result, and then call %s again.", t.Goal)
	}
	return t.Tools.Call(ctx, call.Name, []byte(call.Arguments))
}

var identifier = regexp.MustCompile(`^[\w-]{1,64}$`)

// sanitize repairs a call's id, name and arguments, since providers refuse
// a history that holds a malformed call, even one from their own model.
func (t *conversation) sanitize(call Call) Call {
	for n := len(t.ids); !identifier.MatchString(call.ID) || t.ids[call.ID]; n++ {
		call.ID = fmt.Sprintf("call%05d", n)
	}
	t.ids[call.ID] = true
	if !identifier.MatchString(call.Name) {
		call.Name = "unknown"
	}
	if arguments := jsontext.Value(call.Arguments); !arguments.IsValid() || arguments.Kind() != '{' {
		call.Arguments = "{}"
	}
	return call
}

func fingerprint(calls []Call) string {
	var b strings.Builder
	for _, call := range calls {
		arguments := jsontext.Value(call.Arguments)
		_ = arguments.Canonicalize() // What is not JSON is compared as it is.
		fmt.Fprintf(&b, "%q %q\n", call.Name, []byte(arguments))
	}
	return b.String()
}
