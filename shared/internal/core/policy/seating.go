package policy

import (
	"regexp"
	"slices"

	"github.com/cedar-policy/cedar-go"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

var personLiteral = regexp.MustCompile(`\b(?:Role|User)::"(?:[^"\\]|\\.)*"`)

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
