// Package policy asks a Cedar rule file who may do what, and how many people
// must approve. Whatever the rules do not permit is denied, and so is anything
// on which a rule fails to evaluate. docs/approvals.md describes the file.
package policy

import (
	"cmp"
	_ "embed" // the default rules
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cedar-policy/cedar-go"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// An Action is something that a principal may be permitted.
type Action string

// The actions.
const (
	Read       Action = "read"
	Rehearse   Action = "rehearse" // and store catalogs
	Approve    Action = "approve"  // or decline
	Apply      Action = "apply"
	Administer Action = "administer"
)

var actions = []Action{Read, Rehearse, Approve, Apply, Administer}

// Rules are a parsed rule file.
type Rules struct {
	set     *cedar.PolicySet
	version string
	seats   []string
	// roles and users have one sample principal for each role and each user that the file names.
	roles, users []auth.Principal
}

//go:embed default.cedar
var defaultRules []byte

// Default returns the rules that hold when no file is given.
var Default = sync.OnceValue(func() *Rules {
	rules, err := Parse("default.cedar", defaultRules)
	if err != nil {
		panic(err)
	}
	return rules
})

// Load reads the rule file at path. With no path it returns the default rules.
func Load(path string) (*Rules, error) {
	if path == "" {
		return Default(), nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, refusal.Invalid("The rules cannot be read: %v.", err).Then("Name a Cedar file, or none for the default rules.")
	}
	return Parse(path, text)
}

var seatLiteral = regexp.MustCompile(`\bSeat::"([^"]*)"`)

// Parse reads a rule file. file is its name, for messages.
func Parse(file string, text []byte) (*Rules, error) {
	set, err := cedar.NewPolicySetFromBytes(file, []byte(strings.TrimPrefix(string(text), "\ufeff")))
	if err != nil {
		return nil, refusal.Invalid("%s is not valid Cedar: %v.", file, err).Then("Mend the rule file.")
	}
	r := &Rules{set: set}
	var versions, named []string
	for _, p := range set.All() {
		rule := p.MarshalCedar()
		r.notePeople(rule)
		for _, match := range seatLiteral.FindAllSubmatch(rule, -1) {
			named = append(named, string(match[1]))
		}
		if version, ok := p.Annotations()["version"]; ok {
			versions = append(versions, string(version))
		}
		if seat := p.Annotations()["seat"]; seat != "" {
			r.seats = append(r.seats, string(seat))
		}
	}
	slices.Sort(r.seats)
	if r.seats = slices.Compact(r.seats); len(versions) != 1 || versions[0] == "" || len(r.seats) == 0 {
		return nil, refusal.Invalid("%s must have exactly one @version(\"…\"), and at least one @seat(\"…\").", file).
			Then("Start from examples/team.cedar.")
	}
	// A seat that is misspelt in one place would otherwise never be required.
	for _, name := range slices.Concat(named, r.seats) {
		if !slices.Contains(r.seats, name) || !slices.Contains(named, name) {
			return nil, refusal.Invalid("In %s, seat %q is not both declared with @seat and named as a Seat.", file, name).Then("Spell it the same in both places.")
		}
	}
	r.version = fmt.Sprintf("%s (sha256 %.16s)", versions[0], canon.Sum(text))
	return r, nil
}

// Version returns the file's own version with the start of its hash,
// which tells two files apart even if somebody forgot to change the first.
func (r *Rules) Version() string { return r.version }

// Stakes are the facts about a plan that the rules can test.
type Stakes struct {
	// WorstSpend is its cap, the most that it may ever spend, in minor units of Currency.
	WorstSpend int64
	Currency   string
	// Spent is the part of WorstSpend that is not the plan's own: what was spent on the purchase that it finishes.
	Spent int64
	// Requester is whoever rehearsed it, and Earlier the IDs of those whose request they rehearsed again.
	Requester auth.Principal
	Earlier   []string
}

// Say returns a sentence with the amount by which the rules judge, since it may be above any that a report measured.
func (s Stakes) Say() string {
	currency, _ := money.Lookup(s.Currency)
	if s.Spent > 0 {
		return "The rules go by the whole purchase, " + currency.Format(money.Amount(s.WorstSpend)) + ": the plan's cap, and the " + currency.Format(money.Amount(s.Spent)) + " that was spent before."
	}
	return "The rules go by the plan's cap, " + currency.Format(money.Amount(s.WorstSpend)) + ", the most that applying it can spend."
}

func (r *Rules) ask(who auth.Principal, action Action, resource cedar.EntityUID, stakes Stakes) (bool, error) {
	user := cedar.Entity{UID: cedar.NewEntityUID("User", cedar.String(who.ID))}
	var roles []cedar.EntityUID
	for _, group := range who.Roles() {
		roles = append(roles, cedar.NewEntityUID("Role", cedar.String(group)))
	}
	user.Parents = cedar.NewEntityUIDSet(roles...)
	var requesters []cedar.Value
	for _, id := range append([]string{stakes.Requester.ID}, stakes.Earlier...) {
		requesters = append(requesters, cedar.NewEntityUID("User", cedar.String(id)))
	}
	answer, diagnostic := cedar.Authorize(r.set, cedar.EntityMap{user.UID: user}, cedar.Request{
		Principal: user.UID, Action: cedar.NewEntityUID("Action", cedar.String(action)), Resource: resource,
		Context: cedar.NewRecord(cedar.RecordMap{
			"worst_spend": cedar.Long(stakes.WorstSpend), "currency": cedar.String(stakes.Currency),
			"requesters": cedar.NewSet(requesters...),
		}),
	})
	// Cedar skips a rule that fails, and that could be one that forbids.
	if len(diagnostic.Errors) > 0 {
		failed := diagnostic.Errors[0]
		return false, refusal.New(refusal.Forbidden, "The rule on line %d of rules %s fails, so this is denied: %s.", failed.Position.Line, r.version, failed.Message).
			Then("Ask the operator to mend the rule file.")
	}
	return answer == cedar.Allow, nil
}

func organisation(who auth.Principal) cedar.EntityUID {
	return cedar.NewEntityUID("Organisation", cedar.String(who.Org))
}

// Allow returns a [refusal.Forbidden] unless who may take an action in their
// organisation. Approving a particular plan is a matter of [Rules.Seats].
func (r *Rules) Allow(who auth.Principal, action Action, stakes Stakes) error {
	allowed, err := r.ask(who, action, organisation(who), stakes)
	if allowed || err != nil {
		return err
	}
	roles := "you have no role"
	if len(who.Roles()) > 0 {
		roles = fmt.Sprintf("your roles are %.200s", strings.Join(who.Roles(), ", "))
	}
	why := refusal.New(refusal.Forbidden, "You may not %s: %s, and rules %s do not permit it.", action, roles, r.version).
		Then("Ask an owner to add you to a group that may, and sign in again.")
	if who.WhyNoRole != "" {
		why.Message += " " + who.WhyNoRole
		why.Remedy = "Ask whoever runs this server to give you a role, and sign in again."
	}
	if free := stakes; stakes.WorstSpend > 0 {
		free.WorstSpend = 0
		if allowed, _ := r.ask(who, action, organisation(who), free); allowed {
			why.Message += " " + stakes.Say()
		}
	}
	return why
}

// Permissions returns the actions that who may take.
func (r *Rules) Permissions(who auth.Principal, stakes Stakes) []Action {
	return slices.DeleteFunc(slices.Clone(actions), func(a Action) bool { return r.Allow(who, a, stakes) != nil })
}

func seat(name string) cedar.EntityUID { return cedar.NewEntityUID("Seat", cedar.String(name)) }

// Required returns the seats that must be filled for a plan, each by another person.
func (r *Rules) Required(stakes Stakes) ([]string, error) {
	seats, err := r.permitted(stakes.Requester, "require", r.seats, stakes)
	if err == nil && len(seats) == 0 {
		err = refusal.New(refusal.Forbidden, "Rules %s require no seat for this plan, so nobody can approve it.", r.version).
			Then("Ask the operator to mend the rule file.")
	}
	return seats, err
}

// Seats returns those of some seats that who may fill.
func (r *Rules) Seats(who auth.Principal, among []string, stakes Stakes) ([]string, error) {
	return r.permitted(who, Approve, among, stakes)
}

func (r *Rules) permitted(who auth.Principal, action Action, among []string, stakes Stakes) (seats []string, failure error) {
	for _, name := range among {
		allowed, err := r.ask(who, action, seat(name), stakes)
		if failure = cmp.Or(failure, err); allowed {
			seats = append(seats, name)
		}
	}
	if failure != nil {
		return nil, failure
	}
	return seats, nil
}
