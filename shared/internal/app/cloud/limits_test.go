package cloud_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/seal"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/asl"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/statemachine"
)

// million returns a sealed run of 50 plans under 20,000 conditions.
func million(t *testing.T) (*doc.Grid, []doc.Shard) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	g := &doc.Grid{Snapshot: s}
	for i := range 50 {
		g.Plans = append(g.Plans, buytest.Plan(t, s, fmt.Sprint("plan", 100+i), []doc.Order{buytest.Order(s, "o", "A", "lantern", "tent")}))
	}
	s.Request.Conditions = nil
	for i := range int64(19_999) {
		s.Request.Conditions = append(s.Request.Conditions, doc.Asked{ID: fmt.Sprint("late", i), Disruption: doc.Disruption{Kind: doc.LateDelivery, Supplier: "A", Delay: 1 + i}})
	}
	trial, shards, err := seal.Seal(s, g.Proposal)
	if g.ConditionSet = trial; err != nil || g.Len() != seal.MaxCells {
		t.Fatalf("sealed %d cells: %v", g.Len(), err)
	}
	return g, shards
}

func TestAMillionCellsFitStepFunctions(t *testing.T) {
	_, shards := million(t)
	for _, count := range []int{len(shards), seal.MaxShards} {
		numbers := make([]int, count)
		for i := range numbers {
			numbers[i] = i
		}
		sealed := buytest.Must(json.Marshal(map[string]any{"shards": numbers}))
		// Every task fails twice, which is all that a shard's may.
		tries, calls, resources := map[string]int{}, 0, map[string]asl.Task{}
		for _, f := range deploy.Functions() {
			resources["${"+f.Name+"Function}"] = func(_ context.Context, input []byte) ([]byte, error) {
				calls++
				if tries[f.Name+string(input)]++; tries[f.Name+string(input)] <= 2 {
					return nil, errors.New("busy")
				}
				return sealed, nil
			}
		}
		// The runner refuses a payload over Step Functions' limit, as a failure of the execution.
		states := 0
		input := fmt.Appendf(nil, `{"org":%q,"run":"0123456789abcdef"}`, strings.Repeat("o", 1000))
		_, err := buytest.Must(asl.Load(statemachine.Rehearse(), resources)).Run(t.Context(), input, asl.Options{
			Concurrency: 1, Sleep: func(context.Context, time.Duration) error { return nil },
			OnEnter: func(string) { states++ },
		})
		// An execution, a Map, an iteration and a state each log two events, and a call three.
		events := 2*(2+count+states) + 3*calls
		if t.Logf("%d shards: %d events, and Seal answers in %d bytes", count, events, len(sealed)); err != nil || events > 25_000 {
			t.Errorf("error %v", err)
		}
	}
}

// Of a run's size, only its answer and the findings in its brief reach the table.
func TestAMillionCellsFitDynamoDB(t *testing.T) {
	g, _ := million(t)
	// One real cell stands for them all.
	plan, condition := g.At(0)
	journal := buytest.Must(new(world.World).Rehearse(t.Context(), g.Snapshot, plan, condition))
	cell := verify.New(g.Snapshot).Shard(g, doc.Shard{To: 1}, journal)[0]
	builder := report.New(g)
	for i := range g.Len() {
		plan, condition := g.At(i)
		each := cell
		each.Plan, each.Condition = plan.ID, condition.ID
		builder.Add(&each, nil)
	}
	made, stored, err := builder.Finish(doc.Origin{})
	if err != nil || made.Recommended == nil {
		t.Fatalf("no plan is recommended: %v", err)
	}
	findings := buytest.Must(json.Marshal(brief.FindingsOf(made, canon.Sum(stored), made.Plan(*made.Recommended))))
	t.Logf("the answer has %d bytes, and the findings %d", len(made.Answer), len(findings))
	if len(made.Answer) > store.MaxValueBytes/2 || len(findings) > store.MaxCommitBytes/2 {
		t.Error("that is more than half of an item, or of a transaction")
	}
}
