package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

const (
	// fewestGrouped is how many rows must share a cause before they share a problem.
	fewestGrouped = 3
	// linesNamed bounds the further lines that such a problem names.
	linesNamed = 8
)

// particulars matches what differs between two messages with the same cause: quoted cells and numbers.
var particulars = regexp.MustCompile(`".*"|\d[\d.,]*`)

// Faults returns what is wrong with bad rows, in the order of their lines, as problems that
// name no file. Rows that fail for one cause give one problem, at the first of them.
func Faults(skips []Skip) []refusal.Problem {
	type cause struct{ field, message string }
	var groups [][]refusal.Problem
	places := map[cause]int{}
	for i := range skips {
		if skips[i].Kind == NoOffer {
			continue
		}
		for _, reason := range skips[i].Reasons {
			c := cause{reason.Field, particulars.ReplaceAllString(reason.Message, "")}
			at, seen := places[c]
			if !seen {
				at, places[c], groups = len(groups), len(groups), append(groups, nil)
			}
			place := refusal.Place{Line: skips[i].Line, Field: reason.Field}
			groups[at] = append(groups[at], refusal.Problem{Place: place, Message: reason.Message, Remedy: reason.Remedy})
		}
	}
	var problems []refusal.Problem
	for _, group := range groups {
		problems = append(problems, asOne(group)...)
	}
	slices.SortStableFunc(problems, func(a, b refusal.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return problems
}

// asOne returns the problems of one cause as a single problem, unless they are few.
func asOne(group []refusal.Problem) []refusal.Problem {
	group = slices.CompactFunc(group, func(a, b refusal.Problem) bool { return a.Line == b.Line })
	if len(group) < fewestGrouped {
		return group
	}
	first, others := group[0], group[1:]
	var lines []string
	for _, p := range others[:min(len(others), linesNamed)] {
		lines = append(lines, strconv.Itoa(p.Line))
	}
	if len(others) > linesNamed {
		lines = append(lines, "others")
	}
	last := len(lines) - 1
	first.Message += " The same goes for " + words.Count(len(others), "more row") + ", on lines " + strings.Join(lines[:last], ", ") + " and " + lines[last] + "."
	return []refusal.Problem{first}
}
