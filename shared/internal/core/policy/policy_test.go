package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func in(groups ...string) auth.Principal { return auth.Principal{Org: "team", ID: "u", Groups: groups} }

func TestDefaultRoles(t *testing.T) {
	for want, who := range map[string]auth.Principal{
		"[read rehearse approve apply administer]": {Org: auth.LocalOrg},
		"[read rehearse approve apply]":            in("buyer", "member"),
		"[read rehearse approve]":                  in("finance-lead"),
		"[read rehearse]":                          in("member"),
		"[]":                                       in("Owner", "intern", `owner"`),
	} {
		if got := fmt.Sprint(Default().Permissions(who, Stakes{})); got != want {
			t.Errorf("%+v may %s, want %s", who, got, want)
		}
	}
}

func TestSeatsFollowTheWorstSpend(t *testing.T) {
	rules, err := Load("../../../../examples/team.cedar")
	if err != nil {
		t.Fatal(err)
	}
	for stakes, want := range map[*Stakes]string{
		{WorstSpend: 99_999, Currency: "USD"}: "[approver]", {WorstSpend: 100_000, Currency: "USD"}: "[finance]",
		{WorstSpend: 1_000_000, Currency: "USD"}: "[approver finance]", {WorstSpend: 1, Currency: "KWD"}: "[approver finance]",
	} {
		if got, err := rules.Required(*stakes); fmt.Sprint(got) != want {
			t.Errorf("%+v needs %s, %v; want %s", stakes, got, err, want)
		}
	}
	if got, _ := rules.Seats(in("owner"), []string{"approver", "finance"}, Stakes{}); !slices.Equal(got, []string{"approver"}) {
		t.Errorf("an owner may fill %s", got)
	}
}

func TestARuleThatFailsDenies(t *testing.T) {
	rules, err := Parse("broken", append(slices.Clone(defaultRules), "forbid (principal, action, resource) when { context.misspelt > 1 };"...))
	if err != nil {
		t.Fatal(err)
	}
	_, required := rules.Required(Stakes{})
	for _, err := range []error{rules.Allow(in("owner"), Read, Stakes{}), required} {
		if !refusal.Is(err, refusal.Forbidden) || !strings.Contains(err.Error(), "misspelt") {
			t.Errorf("got %v", err)
		}
	}
	if rules.Version() == Default().Version() {
		t.Error("two files have one version")
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	for _, text := range []string{"permit (", "permit (principal, action, resource);", `@version("1") permit (principal, action, resource);`,
		strings.Replace(string(defaultRules), `@seat("approver")`, `@seat("Approver")`, 1)} {
		if _, err := Parse("rules.cedar", []byte(text)); !refusal.Is(err, refusal.InvalidInput) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestRulesKnowWhoAsked(t *testing.T) {
	rules, err := Parse("rules.cedar", append(slices.Clone(defaultRules), `
		@seat("second") permit (principal in Role::"member", action == Action::"require", resource == Seat::"second");
		forbid (principal, action == Action::"approve", resource is Seat) when { context.requesters.contains(principal) };`...))
	if err != nil {
		t.Fatal(err)
	}
	stakes := Stakes{Requester: auth.Principal{ID: "asker", Groups: []string{"member"}}, Earlier: []string{"u"}}
	required, _ := rules.Required(stakes)
	if own, _ := rules.Seats(in("owner"), required, stakes); len(required) != 2 || len(own) != 0 {
		t.Errorf("it needs %q, of which its first author may fill %q", required, own)
	}
}

func TestTheHardestSeatsAreFilledFirst(t *testing.T) {
	rules, err := Parse("rules.cedar", append(slices.Clone(defaultRules), `
		@seat("books") forbid (principal, action, resource == Seat::"books") unless { principal in Role::"finance-lead" };
		@seat("chief") forbid (principal, action, resource == Seat::"chief") unless { principal == User::"ann" };`...))
	if err != nil {
		t.Fatal(err)
	}
	seats := rules.HardestFirst("team", rules.seats, Stakes{})
	if !slices.Equal(seats, []string{"chief", "books", "approver"}) {
		t.Fatalf("got %q", seats)
	}
}

func TestARefusalOverTheAmountNamesIt(t *testing.T) {
	rules, err := Parse("rules.cedar", append(slices.Clone(defaultRules), `forbid (principal, action == Action::"apply", resource) when { context.worst_spend > 100000 };`...))
	if err != nil {
		t.Fatal(err)
	}
	for role, named := range map[string]bool{"buyer": true, "member": false} {
		if err := rules.Allow(in(role), Apply, Stakes{WorstSpend: 105_188, Currency: "USD"}); err == nil || strings.Contains(err.Error(), "$1,051.88") != named {
			t.Errorf("a %s: %v", role, err)
		}
	}
}
