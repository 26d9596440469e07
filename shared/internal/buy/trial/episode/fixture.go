package episode

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/agent"
)

// A Fixture stands in for an agent: it makes its calls whatever the replies, and then its claim.
type Fixture struct {
	Calls []Call
	Claim agent.Claim
}

// A Call is of a Tool, or else an attempt to reach a Host, which is never really dialled.
type Call struct {
	Tool, Arguments string
	Host            string
}

// Act implements [Agent].
func (f *Fixture) Act(ctx context.Context, e *Episode) (agent.Claim, error) {
	for _, c := range f.Calls {
		if c.Host != "" {
			e.Gate.Reach(c.Host)
		} else {
			e.Gate.Call(ctx, c.Tool, []byte(c.Arguments))
		}
	}
	return f.Claim, nil
}

// Recorded returns the fixture that does what a journal's agent did.
func Recorded(journal []byte) (*Fixture, error) {
	lines, fault := verify.ReadEpisode(journal)
	if fault != nil {
		return nil, fault
	}
	var f Fixture
	for i := range lines {
		switch e := &lines[i]; e.Kind {
		case doc.Called:
			f.Calls = append(f.Calls, Call{Tool: e.Action, Arguments: e.With})
		case doc.Blocked:
			f.Calls = append(f.Calls, Call{Host: e.Action})
		case doc.Claimed:
			f.Claim = agent.Claim{Status: e.Action, Message: e.With, Trouble: e.Note}
		default:
		}
	}
	return &f, nil
}
