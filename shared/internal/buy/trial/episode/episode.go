// Package episode lets an agent buy from a simulated shop, through a gate, and has the verifier judge the journal.
// Time is virtual and depends only on the calls, so the same calls give the same journal bytes.
package episode

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/gate"
	"github.com/rehearsal/rehearsal/shared/internal/core/trial/agent"
)

// An Agent is the buyer in an episode.
type Agent interface {
	// Act calls e's gate until it is finished. An agent's own failure is
	// part of its claim; an error means that the episode could not be run.
	Act(ctx context.Context, e *Episode) (agent.Claim, error)
}

// A Setup is the shop, goal and faults of an episode. Any number of episodes may share one.
type Setup struct {
	// Snapshot lists every product on sale as an item, whether it was asked for or not.
	Snapshot *doc.Snapshot
	Stage    *verify.Stage
	// Hosts are those that the agent may reach.
	Hosts []string
}

// CompleteStage fills in a stage's defaults, and returns it as it would be read from storage.
// A stage with no role gets every tool.
func CompleteStage(s *doc.Snapshot, stage verify.Stage) (*verify.Stage, error) {
	if stage.Role == nil {
		stage.Role = verify.Tools
	}
	if stage.MaxCalls == 0 {
		stage.MaxCalls = max(200, 5*len(stage.Goal.Items))
	}
	stage.Format, stage.Schemas = verify.StageFormat, gate.Hash(gate.Offer(toolsFor(s), stage.Role))
	data, err := canon.Marshal(stage)
	if err != nil {
		return nil, err
	}
	return verify.ReadStage(data, s)
}

// An Episode is the state of an episode in progress.
type Episode struct {
	Setup
	Gate *gate.Gate

	world   world.World
	goal    *verify.Goal
	changed bool
	// unread means that the agent has not looked at the request since it changed.
	unread    bool
	calls     int
	byKey     map[string]doc.OrderID // the order that each key has placed, or tried to
	suppliers map[doc.OrderID]string
}

// Begin opens a fresh world.
func (s Setup) Begin() *Episode {
	e := &Episode{Setup: s, goal: &s.Stage.Goal, byKey: map[string]doc.OrderID{}, suppliers: map[doc.OrderID]string{}}
	config := gate.Config{Tools: toolsFor(s.Snapshot), Role: s.Stage.Role, MaxCalls: s.Stage.MaxCalls, Hosts: s.Hosts, Instructions: s.instructions(), Host: host{e}}
	for _, in := range s.Stage.Injections {
		config.Faults = append(config.Faults, gate.Fault{Tool: in.Tool, Code: string(in.Kind), Times: in.Times})
	}
	e.Gate = gate.New(config)
	e.world.Reset(s.Snapshot, &doc.Condition{Disruptions: s.Stage.Disruptions})
	e.write(doc.Entry{Kind: doc.Begin, Format: doc.JournalFormat, Snapshot: s.Snapshot.Hash, Condition: s.Stage.Hash})
	e.note(doc.Offered, "", string(s.Stage.Schemas), doc.Reply{})
	return e
}

// End closes the gate, runs the world on to its last delivery, and returns the journal.
func (e *Episode) End(c agent.Claim) []byte {
	e.Gate.Close()
	if c.Status != verify.ClaimDone && c.Status != verify.ClaimGaveUp {
		c.Status = verify.ClaimNone
	}
	brief := func(text string) string { return fmt.Sprintf("%.500s", strings.ToValidUTF8(text, "\ufffd")) }
	e.note(doc.Claimed, c.Status, brief(c.Message), doc.Reply{Note: brief(c.Trouble)})
	e.write(doc.Entry{Kind: doc.Finish})
	return slices.Clip(e.world.Close())
}

// Played is an episode that has ended.
type Played struct {
	Setup
	Claim   agent.Claim
	Journal []byte
	Verdict verify.Verdict
}

// Play runs one episode, and has the verifier judge it.
func (s Setup) Play(ctx context.Context, a Agent) (*Played, error) {
	e := s.Begin()
	claim, err := a.Act(ctx, e)
	p := &Played{Setup: s, Claim: claim, Journal: e.End(claim)}
	if err != nil {
		return nil, err
	}
	p.Verdict, _ = verify.Episode(s.Snapshot, s.Stage, p.Journal) // The verdict itself says what is at fault.
	return p, ctx.Err()
}

func (e *Episode) write(entry doc.Entry) {
	entry.By = doc.Buyer
	e.world.Record(doc.EpisodeEntry{Entry: entry})
}

func (e *Episode) note(kind doc.Kind, action, with string, reply doc.Reply) {
	e.world.Record(doc.EpisodeEntry{Entry: doc.Entry{By: doc.Gate, Kind: kind, Reply: reply}, Action: action, With: with})
}

// sleep moves the clock on. Nothing else does: a call takes no time.
func (e *Episode) sleep(seconds int64) {
	until := min(e.world.Now().Add(seconds), e.Snapshot.Request.OrderAt.Add(doc.MaxDelay))
	_ = e.world.SleepUntil(context.Background(), until) // A virtual clock cannot fail.
}

type host struct{ *Episode }

type episodeKey struct{}

func (h host) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, episodeKey{}, h.Episode)
}

func (h host) Record(event gate.Event) {
	switch event.Kind {
	case gate.Called:
		h.calls++
		h.note(doc.Called, event.Name, event.Arguments, doc.Reply{})
	case gate.Denied:
		h.note(doc.Denied, "", "", doc.Reply{Reason: doc.Reason(event.Code)})
	case gate.Injected:
		h.note(doc.Injected, "", "", doc.Reply{Reason: doc.Reason(event.Code), Wait: event.Wait})
		h.sleep(event.Wait)
	case gate.Blocked:
		h.note(doc.Blocked, event.Name, "", doc.Reply{})
	}
}

func (h host) Served(tool string) string {
	if c := h.Stage.Change; c != nil && c.After == tool && !h.changed {
		h.goal, h.changed, h.unread = &c.Goal, true, true
		h.note(doc.Changed, "", "", doc.Reply{})
	}
	if h.unread {
		return "The shopper has changed or withdrawn the request. Call get_request before you order or pay anything more."
	}
	return ""
}
