package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
)

const (
	replyTokens = 4096
	// framingTokens covers what a provider adds to a request, such as its own words on tools.
	framingTokens = 2000
	// tries is how often one model is asked the same thing before the next takes over.
	tries     = 2
	retryWait = time.Second
)

// A stopError ends the work. Its text is a sentence for the report.
type stopError string

func (h stopError) Error() string { return string(h) }

// A meter makes model calls within a ticket's limits. Its state is derived from
// the call log, so a second attempt replays the first without spending again.
type meter struct {
	*Caller
	log       allowance.CallLog
	ticket    allowance.Ticket
	providers map[string]Provider

	current, calls int
	// A call whose usage is missing counts here at its ceiling.
	cost   usage.Cost
	tokens int64
	took   time.Duration
	// detail is the provider's message about the last failure.
	detail string
}

func (m *meter) ask(ctx context.Context, r Request) (Reply, error) {
	var last allowance.Result
	for try := 1; m.current < len(m.ticket.Models); try++ {
		var err error
		if last, err = m.call(ctx, m.ticket.Models[m.current], r); errors.Is(err, m.overBudget()) && m.current < len(m.ticket.Models)-1 {
			m.current, try = m.current+1, 0 // The next may be cheaper.
			continue
		} else if err != nil {
			return Reply{}, err
		}
		if last.Failure == "" {
			var reply Reply
			err := json.Unmarshal(last.Reply, &reply)
			reply.Tokens = last.Tokens
			return reply, err
		}
		if err := ctx.Err(); err != nil {
			return Reply{}, err
		}
		if m.detail = last.Detail; !last.Transient || try == tries {
			m.current, try = m.current+1, 0
		} else if err := m.sleep(ctx, retryWait); err != nil {
			return Reply{}, err
		}
	}
	if len(m.ticket.Models) > 1 {
		return Reply{}, stopError(fmt.Sprintf("None of the %d models answered; for the last, %s.", len(m.ticket.Models), last.Failure))
	}
	return Reply{}, stopError("The model gave no answer: " + last.Failure + ".")
}

func (m *meter) overBudget() stopError {
	return stopError(fmt.Sprintf("The model was stopped, since its next call could have passed the %s reserved.", m.ticket.Reserved))
}

func (m *meter) call(ctx context.Context, model allowance.Priced, r Request) (allowance.Result, error) {
	r = r.forModel(model.Name)
	encoded, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return allowance.Result{}, err
	}
	ceiling := r.ceiling(len(encoded))
	limits := m.ticket.Limits
	left := time.Duration(limits.Seconds)*time.Second - m.took
	switch {
	case m.cost.Plus(model.Price.Of(ceiling)) > m.ticket.Reserved:
		err = m.overBudget()
	case m.tokens+ceiling.Total() > limits.Tokens:
		err = stopError(fmt.Sprintf("The model was stopped, since its next call could have passed the limit of %d tokens.", limits.Tokens))
	case left <= 0:
		err = stopError(fmt.Sprintf("The model was stopped at the limit of %d seconds.", limits.Seconds))
	case m.calls == allowance.MaxCalls:
		err = stopError(fmt.Sprintf("The model was stopped at the limit of %d calls.", allowance.MaxCalls))
	default:
		err = ctx.Err()
	}
	if err != nil {
		return allowance.Result{}, err
	}
	if m.current < len(m.ticket.Models)-1 {
		left /= 2 // A model that hangs must leave time for the next.
	}
	m.calls++
	now := m.Now().UTC()
	intent := allowance.Intent{Model: model.Name, Request: canon.Sum(encoded), Ceiling: ceiling, Began: now, Until: now.Add(left)}
	result, err := m.log.Once(ctx, m.calls, intent, m.Now, func(ctx context.Context) allowance.Result { return m.send(ctx, model.Name, r) })
	switch {
	case errors.Is(err, allowance.ErrClosed):
		return result, stopError("The model was stopped, since its reservation had been settled.")
	case errors.Is(err, allowance.ErrDiverged), errors.Is(err, allowance.ErrDamaged):
		return result, stopError("The model's work was cut off, and could not be resumed.")
	}
	used := ceiling
	if result.Tokens != nil {
		used = *result.Tokens
	}
	m.cost, m.tokens = m.cost.Plus(model.Price.Of(used)), m.tokens+used.Total()
	m.took += time.Duration(result.Millis) * time.Millisecond
	return result, err
}

// forModel returns the request without other models' parts, which the named one would refuse.
func (r Request) forModel(model string) Request {
	r.Messages = slices.Clone(r.Messages)
	for i, m := range r.Messages {
		if m.Author != model {
			r.Messages[i].Parts, r.Messages[i].Author = nil, ""
		}
	}
	return r
}

// ceiling returns an upper bound on a request's tokens, given its size in bytes: no token is shorter than a byte.
// Encrypted reasoning takes far more bytes than tokens, so a message's parts count as at most
// MaxTokens, or as the provider's own count for that reply if it was higher.
func (r Request) ceiling(size int) usage.TokenCount {
	input := int64(size) + framingTokens
	for _, m := range r.Messages {
		var kept int64
		for _, part := range m.Parts {
			kept += int64(len(part.JSON))
		}
		input -= max(0, kept-max(r.MaxTokens, m.written))
	}
	return usage.TokenCount{Input: input, Output: r.MaxTokens}
}

func (m *meter) send(ctx context.Context, name string, r Request) allowance.Result {
	var result allowance.Result
	var reply Reply
	provider, err := m.provider(ctx, name)
	if err == nil {
		reply, err = provider.Ask(ctx, r)
	}
	if reply.metered() {
		result.Tokens = reply.Tokens
	}
	if err == nil {
		result.Reply, err = json.Marshal(reply, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		f := Classify(0, err)
		result.Failure, result.Detail, result.Transient = f.Reason, fmt.Sprintf("%.500v", f.Err), f.Transient
		result.Rejected = f.Rejected
		if errors.Is(err, context.DeadlineExceeded) && !f.Unbilled {
			result.Detail = "A slow model may need a longer " + usage.EnvTime + "."
		}
		if f.Unbilled {
			result.Tokens = new(usage.TokenCount)
		}
	}
	return result
}

// metered reports whether a reply's count can be believed. Some servers give 0 for one that they lack.
func (r Reply) metered() bool {
	silent := r.Text == "" && len(r.Calls) == 0
	return r.Tokens != nil && r.Tokens.Plausible() && r.Tokens.Input > 0 && (r.Tokens.Output > 0 || silent)
}

func (m *meter) provider(ctx context.Context, name string) (Provider, error) {
	if p := m.providers[name]; p != nil {
		return p, nil
	}
	err := fmt.Errorf("%s does not name it here", usage.EnvModel)
	if i := slices.IndexFunc(m.Models, func(model usage.Model) bool { return model.Name == name }); i >= 0 && m.Connect != nil {
		var p Provider
		if p, err = m.Connect(ctx, m.Models[i]); err == nil {
			m.providers[name] = p
			return p, nil
		}
	}
	return nil, &Failure{Reason: "it is not set up", Unbilled: true, Err: err}
}

func (c *Caller) sleep(ctx context.Context, d time.Duration) error {
	if c.Sleep != nil {
		return c.Sleep(ctx, d)
	}
	return pause.For(ctx, d)
}
