package episode_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/episode"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// rechain writes lines as a forger would, with every seq and prev right.
func rechain(lines []map[string]any) (journal []byte) {
	prev := canon.Hash(strings.Repeat("0", 64))
	for i, fields := range lines {
		fields["seq"], fields["prev"] = i, prev
		line := buytest.Must(canon.Marshal(fields))
		journal, prev = append(append(journal, line...), '\n'), canon.Sum(line)
	}
	return journal
}

// A forger may drop, repeat, move or alter a line. Only what was the agent's own choice can be changed unnoticed.
func TestAFalseJournalFails(t *testing.T) {
	for _, name := range []string{"pays again", "keeps trying", "misses the change", "saw it come late", "outside its role", "past its limit"} {
		setup := camping(t, verdicts[name].stage)
		var lines []map[string]any
		for line := range bytes.Lines(play(t, setup, "done", verdicts[name].calls...).Journal) {
			lines = append(lines, nil)
			if err := json.Unmarshal(line, &lines[len(lines)-1]); err != nil {
				t.Fatal(err)
			}
		}
		if _, fault := verify.Episode(setup.Snapshot, setup.Stage, rechain(lines)); fault != nil {
			t.Fatalf("%s: the true journal fails: %v", name, fault)
		}
		for i, line := range lines {
			with := func(key string, value any) []map[string]any {
				altered := maps.Clone(line)
				altered[key] = value
				return slices.Replace(slices.Clone(lines), i, i+1, altered)
			}
			forgeries := map[string][]map[string]any{
				"dropped": slices.Delete(slices.Clone(lines), i, i+1), "repeated": slices.Insert(slices.Clone(lines), i, line),
				"later": with("at", "2027-06-09T23:00:00Z"), "with an amount": with("amount", 7), "with a limit": with("limit", 7), "with a reason": with("reason", "other"),
			}
			if i > 0 {
				forgeries["moved up"] = slices.Replace(slices.Clone(lines), i-1, i+1, line, lines[i-1])
			}
			for how, forged := range forgeries {
				if v, fault := verify.Episode(setup.Snapshot, setup.Stage, rechain(forged)); fault == nil || v.Outcome != doc.Unverified {
					t.Errorf("%s: line %d, %s, is accepted when %s", name, i+1, line["kind"], how)
				}
			}
		}
	}
}

// TestAnAgentCanMeetWhatAPlanMeets makes the calls of random cells through the
// tools. Whatever they do, the verifier must accept the journal.
func TestAnAgentCanMeetWhatAPlanMeets(t *testing.T) {
	met := 0
	for seed := range uint64(250) {
		r := buytest.Seeded(seed)
		s, _ := buytest.Freeze(t, r.RichSnapshot())
		plan, condition := r.Plan(t, s), r.Condition(s)
		journal := buytest.Must(new(world.World).Rehearse(t.Context(), s, plan, condition))
		cell, _ := verify.New(s).Cell(plan, condition, journal)
		goal := verify.Goal{Items: s.Request.Items, Budget: s.Request.Budget, Deadline: s.Request.Deadline}
		setup := episode.Setup{Snapshot: s, Stage: buytest.Must(episode.CompleteStage(s, verify.Stage{Goal: goal, Disruptions: condition.Disruptions}))}
		v := play(t, setup, "done", callsOf(journal)...).Verdict
		// A random plan's extra units need not pay for themselves.
		unexpected := func(found verify.Violation) bool { return found.Kind != verify.UnrequestedItem || !hasExtras(s, plan) }
		if v.Outcome != cell.Outcome || v.Spend != cell.Spend || !v.Arrival.Equal(cell.Arrival) || v.Outcome == doc.Met && slices.ContainsFunc(v.Violations, unexpected) {
			t.Fatalf("seed %d: the cell is %+v, and the episode %+v", seed, cell, v)
		}
		if v.Outcome == doc.Met {
			met++
		}
	}
	if met < 20 {
		t.Errorf("only %d cells met the goal, so the property is weaker than it looks", met)
	}
}

func hasExtras(s *doc.Snapshot, p *doc.Plan) bool {
	for o := range p.All() {
		for _, l := range o.Lines {
			if l.Quantity > s.Source.Supplier(o.Supplier).Offer(l.Offer).Covering(s.Request.Items[s.Item(l.Item)].Quantity) {
				return true
			}
		}
	}
	return false
}

// callsOf returns the calls that do what a cell's buyer did, at the same times.
func callsOf(journal []byte) (calls []episode.Call) {
	lines, _ := verify.ReadEpisode(journal)
	now, ids := lines[0].At, map[doc.OrderID]string{}
	add := func(tool string, arguments map[string]any) {
		calls = append(calls, call(tool, string(buytest.Must(json.Marshal(arguments)))))
	}
	for _, e := range lines {
		if e.By != doc.Buyer {
			continue
		}
		if e.At > now {
			add("wait", map[string]any{"seconds": int64(e.At - now)})
		}
		now = e.At.Add(e.Wait)
		switch e.Kind {
		case doc.Place:
			ids[e.Order] = fmt.Sprint("order-", len(ids)+1)
			arguments := map[string]any{"supplier": e.Supplier, "lines": e.Lines, "max_total_minor": e.Limit}
			if e.Choice != (doc.Choice{}) {
				arguments["shipping_option"], arguments["discount_code"] = e.ShippingOption, e.DiscountCode
			}
			add("place_order", arguments)
		case doc.Pay:
			add("pay_order", map[string]any{"order_id": ids[e.Order], "max_total_minor": e.Limit, "idempotency_key": e.Key})
		case doc.Cancel:
			add("cancel_order", map[string]any{"order_id": ids[e.Order]})
		default:
		}
	}
	return calls
}
