package policy

import (
	"regexp"
	"slices"

	"github.com/cedar-policy/cedar-go"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

var personLiteral = regexp.MustCompile(`\b(?:Role|User)::"(?:[^"\\]|\\.)*"`)

// notePeople records the roles and users that a rule names.
func (r *Rules) notePeople(rule []byte) {
	for _, literal := range personLiteral.FindAll(rule, -1) {
		var uid cedar.EntityUID
		if uid.UnmarshalCedar(literal) != nil {
			continue
		}
		list, who := &r.users, auth.Principal{ID: string(uid.ID)}
		if uid.Type == "Role" {
			list, who = &r.roles, auth.Principal{ID: "anyone with this role", Groups: []string{string(uid.ID)}}
		}
		if !slices.ContainsFunc(*list, func(p auth.Principal) bool { return p.ID == who.ID && slices.Equal(p.Groups, who.Groups) }) {
			*list = append(*list, who)
		}
	}
}

// Roles returns the roles that the file names, in order.
func (r *Rules) Roles() (names []string) {
	for _, who := range r.roles {
		names = append(names, who.Groups...)
	}
	slices.Sort(names)
	return names
}

// HardestFirst sorts seats by how many of the file's roles, and then of its users, may fill them, fewest first. It grants
// nothing, so a rule that fails only counts as a no.
func (r *Rules) HardestFirst(org string, seats []string, stakes Stakes) []string {
	if len(seats) < 2 {
		return seats
	}
	open := map[string][]int{}
	for _, name := range seats {
		open[name] = make([]int, 2)
		for i, people := range [][]auth.Principal{r.roles, r.users} {
			for _, who := range people {
				who.Org = org
				if may, _ := r.Seats(who, []string{name}, stakes); may != nil && r.Allow(who, Approve, stakes) == nil {
					open[name][i]++
				}
			}
		}
	}
	return slices.SortedStableFunc(slices.Values(seats), func(a, b string) int { return slices.Compare(open[a], open[b]) })
}

// Seat gives each person at most one of the seats that they may fill, so that as
// many as possible are filled, and neither an earlier person nor an earlier seat
// is ever left out for a later one. It returns each person's seat, or "".
func Seat(seats []string, mayFill [][]string) []string {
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

// match pairs as many of n things as it can with one of m others that fits, the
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
