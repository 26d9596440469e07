// Package approval works out who must approve a plan, and whether somebody may apply one that is approved.
//
// The rules require some seats for a plan, and each seat must be filled by a different person's approval.
package approval

import (
	"cmp"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Seating is the seats that one plan needs.
type Seating struct {
	Rules  *policy.Rules
	Org    string
	Stakes policy.Stakes
}

// Permissions returns what who may do with the plan, to be recorded with their approval.
func (s Seating) Permissions(who auth.Principal) (names []string) {
	for _, action := range s.Rules.Permissions(who, s.Stakes) {
		names = append(names, string(action))
	}
	return names
}

// assign returns the seats that are required, and the approvals that fill one, each with its seat. The hardest seats are filled
// first. Each approval is judged by today's rules, on the roles that it was given with.
func (s Seating) assign(approvals []decision.Approval) (required []string, seated []decision.Approval, err error) {
	if required, err = s.Rules.Required(s.Stakes); err != nil {
		return nil, nil, err
	}
	if len(approvals) == 0 {
		return required, nil, nil
	}
	mayFill := make([][]string, len(approvals))
	for i, a := range approvals {
		approver := auth.Principal{Org: s.Org, ID: a.By, Groups: a.Roles}
		if s.Rules.Allow(approver, policy.Approve, s.Stakes) != nil {
			continue
		}
		if mayFill[i], err = s.Rules.Seats(approver, required, s.Stakes); err != nil {
			return nil, nil, err
		}
	}
	for i, name := range matchSeats(s.Rules.HardestFirst(s.Org, required, s.Stakes), mayFill) {
		if name != "" {
			seated = append(seated, approvals[i])
			seated[len(seated)-1].Seat = name
		}
	}
	return required, seated, nil
}

// Fill judges the last of a plan's approvals, which is new, and refuses it if it fills no further seat.
// It returns the approvals with their seats once every seat is filled, and nil until then.
func (s Seating) Fill(approvals []decision.Approval) ([]decision.Approval, error) {
	earlier, last := approvals[:len(approvals)-1], approvals[len(approvals)-1]
	theirs := func(a decision.Approval) bool { return a.By == last.By }
	required, seated, err := s.assign(append(slices.DeleteFunc(slices.Clone(earlier), theirs), last))
	if err != nil {
		return nil, err
	}
	empty := slices.DeleteFunc(slices.Clone(required), func(name string) bool {
		return slices.ContainsFunc(seated, func(a decision.Approval) bool { return a.Seat == name })
	})
	switch {
	case !slices.ContainsFunc(seated, theirs):
		return nil, refusal.New(refusal.Forbidden, "You may fill none of the seats that plan %s still needs: %s. %s", last.Subject, cmp.Or(words.List(empty), "none"), s.Stakes.Say()).
			Then("Pass the run's link to somebody who may.")
	case len(empty) == 0:
		return seated, nil
	case slices.ContainsFunc(earlier, theirs):
		return nil, refusal.New(refusal.AlreadyApproved, "You have approved plan %s, and one person cannot fill two seats. It still needs: %s. %s", last.Subject, words.List(empty), s.Stakes.Say()).
			Then("Pass the run's link to somebody else.")
	}
	return nil, nil
}

// PlanSeats are the seats of one plan.
type PlanSeats struct {
	Plan string `json:"plan"`
	// Cap is the amount by which the rules set the seats: the most that applying the plan can spend.
	Cap   money.Amount `json:"cap"`
	Seats []Seat       `json:"seats"`
	// MaySign is true if the caller's approval would be taken, and Last if it would issue the brief.
	MaySign bool `json:"may_sign"`
	Last    bool `json:"last"`
}

// A Seat is a place for one person's approval.
type Seat struct {
	Name     string             `json:"name"`
	Approval *decision.Approval `json:"approval,omitzero"`
}

// Show returns the seats with the approvals that fill them, and says whether who could add theirs.
func (s Seating) Show(who auth.Principal, plan string, given []decision.Approval) (PlanSeats, error) {
	required, seated, err := s.assign(given)
	shown := PlanSeats{Plan: plan, Cap: money.Amount(s.Stakes.WorstSpend)}
	for _, name := range required {
		seat := Seat{Name: name}
		if i := slices.IndexFunc(seated, func(a decision.Approval) bool { return a.Seat == name }); i >= 0 {
			seat.Approval = &seated[i]
		}
		shown.Seats = append(shown.Seats, seat)
	}
	full, refused := s.Fill(append(given, decision.Approval{By: who.ID, Roles: who.Roles()}))
	shown.MaySign, shown.Last = refused == nil, len(full) > 0
	return shown, err
}

// Issued returns the seats as a brief has them, marking the approvals that have been revoked since.
func Issued(decided decision.Decision, most money.Amount, history decision.ApprovalHistory) PlanSeats {
	shown := PlanSeats{Plan: decided.Subject, Cap: most}
	for _, a := range decided.Approvals {
		if revoked, ok := history.Revoked(decision.Decision{Approvals: []decision.Approval{a}}); ok {
			a.RevokedBy, a.RevokedAt = revoked.RevokedBy, revoked.RevokedAt
		}
		shown.Seats = append(shown.Seats, Seat{Name: a.Seat, Approval: &a})
	}
	return shown
}

// matchSeats gives each person at most one of the seats that they may fill, so that as
// many as possible are filled, and neither an earlier person nor an earlier seat
// is ever left out for a later one. It returns each person's seat, or "".
func matchSeats(seats []string, mayFill [][]string) []string {
	// The people who can all be seated are chosen first, and then the seats that they can fill.
	chosen := match(len(mayFill), len(seats), func(person, seat int) bool { return slices.Contains(mayFill[person], seats[seat]) })
	holders := match(len(seats), len(mayFill), func(seat, person int) bool {
		return chosen[person] >= 0 && slices.Contains(mayFill[person], seats[seat])
	})
	seated := make([]string, len(mayFill))
	for seat, person := range holders {
		if person >= 0 {
			seated[person] = seats[seat]
		}
	}
	return seated
}

// match finds a maximum bipartite matching by augmenting paths. It pairs as many of n things as it can with one of m others that fits, the
// earliest first. It returns each one's partner, or -1.
func match(n, m int, fits func(i, j int) bool) []int {
	partners := slices.Repeat([]int{-1}, n)
	var place func(i int, tried []bool) bool
	place = func(i int, tried []bool) bool {
		for j := range m {
			if fits(i, j) && !slices.Contains(partners, j) {
				partners[i] = j
				return true
			}
		}
		for j := range m {
			if tried[j] || !fits(i, j) {
				continue
			}
			if tried[j] = true; place(slices.Index(partners, j), tried) {
				partners[i] = j
				return true
			}
		}
		return false
	}
	for i := range n {
		place(i, make([]bool, m))
	}
	return partners
}
