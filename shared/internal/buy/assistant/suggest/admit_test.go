package suggest_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
)

func from(supplier string) suggest.Suggestion {
	return suggest.Suggestion{Orders: []suggest.Placement{{Purchase: suggest.Purchase{Supplier: supplier, Lines: []suggest.Pick{{Item: "tent"}, {Item: "lantern"}}}}}}
}

func TestAStoredOutcomeIsNotTrusted(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	outcome := suggest.Outcome{Model: "a model that was never called", Plan: new(from("Z")), Text: "\x1b[31m" + strings.Repeat("word\n", 1000)}
	p := suggest.Admit(s, doc.Proposal{}, suggest.ExtraPlans{Model: true}, outcome, usage.Record{})
	if m := p.Model; len(p.Plans) > 0 || m.Name != "" || !strings.Contains(m.Failure, `"Z" sells none`) || len(m.Unverified) > 1000 || strings.ContainsAny(m.Unverified, "\x1b\n") {
		t.Errorf("got %+v", m)
	}
}

func TestWithdrawLeavesTheSearchedPlansAndSaysWhy(t *testing.T) {
	s, _ := buytest.Freeze(t, buytest.Camping())
	searched := doc.Proposal{Plans: []*doc.Plan{buytest.Plan(t, s, "B", []doc.Order{buytest.Order(s, "o1", "B", "tent", "lantern")})}}
	admitted := suggest.Admit(s, searched, suggest.ExtraPlans{Model: true, Plans: []suggest.Suggestion{from("C")}}, suggest.Outcome{Plan: new(from("A"))}, usage.Record{})
	p := suggest.Withdraw(admitted)
	if len(admitted.Plans) != 3 || len(p.Plans) != 1 || p.Model.Plan != "" || !strings.Contains(p.Model.Failure, "limits") || len(p.Notes) != 1 {
		t.Errorf("%d plans become %+v, with %+v", len(admitted.Plans), p, p.Model)
	}
}
