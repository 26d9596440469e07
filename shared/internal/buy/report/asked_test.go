package report_test

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/planner"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/buy/world"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// reported plans and rehearses a snapshot with nothing going wrong, and returns its grid and its report.
func reported(t *testing.T, draft doc.Snapshot, origin doc.Origin) (*doc.Grid, *doc.Report, []byte) {
	s, _ := buytest.Freeze(t, draft)
	proposal := buytest.Must(doc.ReadPlans(buytest.Must(doc.WritePlans(buytest.Must(planner.Propose(t.Context(), s)))), s))
	g := &doc.Grid{Snapshot: s, Proposal: proposal, ConditionSet: doc.ConditionSet{Conditions: []doc.Condition{*buytest.Condition()}}}
	builder := report.New(g)
	for i := range g.Len() {
		p, c := g.At(i)
		cell, _ := verify.New(s).Cell(p, c, buytest.Must(new(world.World).Rehearse(t.Context(), s, p, c)))
		builder.Add(&cell, nil)
	}
	r, stored, err := builder.Finish(origin)
	if err != nil {
		t.Fatal(err)
	}
	return g, r, stored
}

// asked returns the camping example in which A has quoted for everything, B was asked but has no quote, and C has typed terms.
func asked(t *testing.T, beyond money.Amount) doc.Snapshot {
	draft := buytest.Camping()
	draft.Request.Conditions, draft.Request.Destination.Country = nil, "US"
	s, _ := buytest.Freeze(t, draft)
	buytest.Quote(&draft, new(buytest.Order(s, "", "A", "tent", "lantern")), beyond)
	draft.Source.Suppliers[1].Terms.Live = true
	return draft
}

func TestAReportSaysWhereEachTotalCameFromAndWhoHasTheAddress(t *testing.T) {
	origin := doc.Origin{
		Asked:    []doc.AskedShop{{Supplier: "B", Contact: []string{"email"}}, {Supplier: "Empty"}},
		Catalogs: []doc.CatalogNote{{Name: "camping.csv", Kind: doc.FromFile}},
	}
	g, r, _ := reported(t, asked(t, 250), origin)
	for id, want := range map[string]string{
		"A": "goods $139.00, shipping $10.00, tax $0.00, other charges $2.50; quoted by the shop",
		"B": "goods $169.00, shipping $10.00, tax not included; worked out from what the shop said of other orders",
		"C": "goods $119.00, shipping $10.00, tax not included; worked out from typed terms",
	} {
		p := r.Plan(id)
		if got := report.SayCharges(r.Money(), p.Orders[0].Goods(), &p.Orders[0]); got != want || p.Orders[0].Total != p.Spend {
			t.Errorf("plan %s spends %d: %s", id, p.Spend, got)
		}
		if warned := strings.Contains(strings.Join(p.Drawbacks, " "), "no quote for exactly"); warned != (id == "B") || (p.Untaxed == nil) != (id == "A") {
			t.Errorf("plan %s has the drawbacks %q", id, p.Drawbacks)
		}
	}
	if want := append([]doc.AskedShop{{Supplier: "A"}}, origin.Asked...); !reflect.DeepEqual(r.Asked, want) {
		t.Errorf("it records %+v as asked", r.Asked)
	}
	b := brief.Brief{Findings: brief.FindingsOf(r, "", r.Plan("A"))}
	page := string(buytest.Must(b.Render(g.Snapshot, g.Plans[0])))
	for _, want := range []string{"quoted by the shop", "We gave the delivery address to A, B and Empty", "email, so it was given that too", "holds for the quotes from A and B and the terms as learnt"} {
		if !strings.Contains(page, want) {
			t.Errorf("the printed brief does not say %q", want)
		}
	}
	if sources := strings.Join(r.Sources, " "); strings.Contains(sources, "we do not ask") || !strings.Contains(sources, "for quotes again") {
		t.Errorf("the sources are %q", sources)
	}
}

func TestPlansAreRankedByTheirQuotes(t *testing.T) {
	if _, r, _ := reported(t, asked(t, 3001), doc.Origin{}); *r.Recommended != "B" {
		t.Errorf("plan %s is recommended, although A quoted a cent more than B costs", *r.Recommended)
	}
}

func TestAReportWithNoShopAskedHasNoNewFields(t *testing.T) {
	_, _, stored := reported(t, buytest.Camping(), doc.Origin{})
	if slices.ContainsFunc([]string{`"asked"`, "total_from", "other_charges", "as learnt"}, func(word string) bool { return bytes.Contains(stored, []byte(word)) }) {
		t.Errorf("%s", stored)
	}
}

func TestAComparisonAddsUpWhenOnlyAQuoteMoved(t *testing.T) {
	run := func(beyond money.Amount) compare.Run {
		g, r, _ := reported(t, asked(t, beyond), doc.Origin{})
		return compare.Run{Snapshot: g.Snapshot, Report: r}
	}
	if c := compare.Runs(run(-100), run(250)); *c.Difference != 350 || c.Other != 350 || len(c.Items) > 0 || c.Discount+c.Shipping+c.Tax != 0 {
		t.Errorf("got %+v", c)
	}
}
