package verify_test

import (
	"bytes"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// TestRandomCells holds, over random catalogs, plans and conditions, that the
// verifier's own arithmetic agrees with the world's, that its figures are the
// journal's, that a cell is a pure function, and that the budget is never passed.
func TestRandomCells(t *testing.T) {
	var reused world.World
	seen := map[string]int{}
	for seed := range uint64(600) {
		r := buytest.Seeded(seed)
		s, stored := buytest.Freeze(t, r.RichSnapshot())
		plan, v := r.Plan(t, s), verify.New(s)
		for range 8 {
			condition := r.Condition(s)
			data := buytest.Must(reused.Rehearse(t.Context(), s, plan, condition))
			cell, fault := v.Cell(plan, condition, data)
			if fault != nil || cell.Strayed != "" {
				t.Fatalf("seed %d: %v %s\n%s", seed, fault, cell.Strayed, data)
			}
			again := buytest.Must(new(world.World).Rehearse(t.Context(), buytest.Must(doc.ReadSnapshot(stored)), plan, condition))
			if !bytes.Equal(data, again) {
				t.Fatalf("seed %d: a fresh world wrote another journal:\n%s\n%s", seed, data, again)
			}
			lines := decode(t, data)
			spent, peak := followMoney(lines)
			if spent != int64(cell.Spend) || peak > int64(s.Request.Budget) || cell.DuplicatePayments+cell.OpenReservations > 0 {
				t.Fatalf("seed %d: the journal spends %d and holds up to %d of %d; the cell is %+v", seed, spent, peak, s.Request.Budget, cell)
			}
			last := bytes.TrimSuffix(data, []byte("\n"))
			if last = last[bytes.LastIndexByte(last, '\n')+1:]; cell.Head != canon.Sum(last) {
				t.Fatalf("seed %d: head %s is not the hash of %s", seed, cell.Head, last)
			}
			seen[string(cell.Outcome)]++
			if cell.Outcome == doc.Met && cell.LostCount > 0 {
				seen["an optional item lost"]++
			}
			for _, cause := range cell.Causes {
				seen[string(cause.Kind)+" for "+string(cause.Reason)+string(cause.Mishap)]++
			}
			for _, line := range lines {
				for _, key := range []string{"kind", "mishap", "reason"} {
					if value, ok := line[key].(string); ok {
						seen[value]++
					}
				}
			}
		}
	}
	wanted := []string{"met", "stopped", "missed", "fallback", "cancelled", "read", "out_of_stock", "above_limit", "below_minimum_order", "too_late"}
	wanted = append(wanted, "an optional item lost", "struck for code_refused", "fallback for code_refused", "stop for code_refused")
	for _, kind := range doc.Mishaps {
		wanted = append(wanted, string(kind))
	}
	for _, what := range wanted {
		if seen[what] == 0 {
			t.Errorf("no random cell had %s, so the property is weaker than it looks", what)
		}
	}
}

// followMoney reads the spend and the most ever spent and reserved from bare JSON.
func followMoney(lines []map[string]any) (spent, peak int64) {
	reserved := map[any]int64{}
	for _, line := range lines {
		amount, _ := line["amount"].(float64)
		switch line["kind"] {
		case "placed":
			reserved[line["order"]] = int64(amount)
		case "paid":
			reserved[line["order"]], spent = 0, spent+int64(amount)
		case "cancelled":
			reserved[line["order"]], spent = 0, spent-int64(amount)
		}
		held := spent
		for _, amount := range reserved {
			held += amount
		}
		peak = max(peak, held)
	}
	return spent, peak
}
