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

func (c *conversation) run(ctx context.Context) error {
	var previous string
	var same, idle int
	for range c.meter.ticket.Limits.Turns {
		reply, err := c.meter.ask(ctx, c.request)
		if err != nil {
			return err
		}
		c.meter.detail = ""
		c.ending.Model, c.ending.Text = c.meter.ticket.Models[c.meter.current].Name, cmp.Or(withoutReasoning(reply.Text), c.ending.Text)
		c.ending.Toolless = len(c.ids) == 0 && len(reply.Calls) == 0
		if reply.CutOff || len(reply.Calls) == 0 {
			if idle++; idle > 1 {
				return c.gaveUp(reply)
			}
			c.remind(reply)
			continue
		}
		if calls := fingerprint(reply.Calls); calls != previous {
			previous, same = calls, 0
		}
		if same++; same == repeats {
			return stopError(fmt.Sprintf("The model was stopped after making the same call %d times in a row.", repeats))
		}
		if done, err := c.answer(ctx, reply); done || err != nil {
			return err
		}
	}
	return stopError(fmt.Sprintf("The model was stopped at the limit of %d turns.", c.meter.ticket.Limits.Turns))
}

var reasoningTags = regexp.MustCompile(`(?s)<think(ing)?>.*?(</think(ing)?>|$)`)

func withoutReasoning(text string) string {
	return strings.TrimSpace(reasoningTags.ReplaceAllString(text, ""))
}

func (c *conversation) gaveUp(reply Reply) error {
	if reply.CutOff {
		return stopError("The model's reply was cut off.")
	}
	return stopError("The model ended without a valid call of " + c.Goal + ".")
}

// remind gives a model one more turn after a reply that cannot be acted on.
// The calls in a reply that was cut off may be half written, so none is run.
func (c *conversation) remind(reply Reply) {
	reminder := "Only tool calls count. Finish by calling " + c.Goal + "."
	if reply.CutOff {
		reminder = "Your reply was cut off, so nothing in it was done. Be brief, and finish by calling " + c.Goal + "."
	}
	text := fmt.Sprintf("%.1000s", strings.TrimSpace(reply.Text))
	said := Message{FromModel: true, Text: cmp.Or(text, "(no text)")}
	// Providers refuse reasoning that was cut off, or that nothing follows.
	if len(reply.Parts) > 0 && !reply.CutOff && text != "" {
		said.keepParts(reply, c.ending.Model)
	}
	c.request.Messages = append(c.request.Messages, said, Message{Text: reminder})
}

// answer runs a reply's calls, and reports whether one reached the goal.
// Every call is answered, since a provider that signs a reply wants all of it back.
func (c *conversation) answer(ctx context.Context, reply Reply) (done bool, _ error) {
	said, answer := Message{FromModel: true, Text: strings.TrimSpace(reply.Text)}, Message{}
	if len(reply.Parts) > 0 {
		said.keepParts(reply, c.ending.Model)
	}
	firstDone := c.firstDone
	for i, call := range reply.Calls {
		result, err := c.perform(ctx, i, call)
		firstDone = firstDone || err == nil && call.Name == c.First
		switch {
		case err == nil && call.Name == c.Goal:
			return true, nil
		case ctx.Err() != nil:
			return false, ctx.Err()
		case err != nil:
			result = tool.Explain(err)
		}
		if why := refusal.As(err); why != nil && call.Name == c.Goal {
			c.ending.Refused = why.Message
			if len(why.Problems) > 0 {
				c.ending.Refused = why.Problems[0].String()
			}
		}
		call = c.sanitize(call)
		said.Calls, answer.Results = append(said.Calls, call), append(answer.Results, Result{ID: call.ID, JSON: string(result), Failed: err != nil})
	}
	c.request.Messages = append(c.request.Messages, said, answer)
	c.firstDone = firstDone
	return false, nil
}

// perform runs the call at an index in a reply, unless it is one too many or comes too early.
func (c *conversation) perform(ctx context.Context, index int, call Call) ([]byte, error) {
	switch {
	case index >= callsPerTurn:
		return nil, refusal.New(refusal.LimitExceeded, "Only the first %d calls of a reply are run.", callsPerTurn).Then("Make this one again.")
	case call.Name == c.Goal && c.First != "" && !c.firstDone:
		return nil, refusal.Invalid("It came before the result of %s.", c.First).Then("Read that result, and then call %s again.", c.Goal)
	}
	return c.Tools.Call(ctx, call.Name, []byte(call.Arguments))
}

var identifier = regexp.MustCompile(`^[\w-]{1,64}$`)

// sanitize repairs a call's id, name and arguments, since providers refuse
// a history that holds a malformed call, even one from their own model.
func (c *conversation) sanitize(call Call) Call {
	for n := len(c.ids); !identifier.MatchString(call.ID) || c.ids[call.ID]; n++ {
		call.ID = fmt.Sprintf("call%05d", n)
	}
	c.ids[call.ID] = true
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
