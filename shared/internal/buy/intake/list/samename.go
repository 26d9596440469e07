package list

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

type trait struct {
	of func(p *part) string
	// unreadable means that it cannot stand in a name, as a link cannot.
	unreadable bool
}

func sharingNames(parts []*part) (groups [][]*part) {
	at := map[string]int{}
	for _, p := range parts {
		name := text.Fold(p.Name)
		if _, found := at[name]; !found {
			at[name], groups = len(groups), append(groups, nil)
		}
		groups[at[name]] = append(groups[at[name]], p)
	}
	return slices.DeleteFunc(groups, func(group []*part) bool { return len(group) < 2 || group[0].Name == "" })
}

func differ(group []*part, of func(p *part) string) bool {
	first := text.Fold(of(group[0]))
	return slices.ContainsFunc(group[1:], func(p *part) bool { return text.Fold(of(p)) != first })
}

// setApart renames the parts that share a name and are different things, so that they are not summed.
// A part with a number of its own takes that, and the others add to their names what tells them apart.
func (n *namer) setApart(parts []*part) {
	for _, group := range sharingNames(parts) {
		if !differ(group, func(p *part) string { return p.number }) {
			continue
		}
		for _, p := range group {
			if p.number != "" && p.number != p.Name {
				p.Name, p.words, p.Labels = p.number, slices.Insert(p.words, 0, p.Name), append(p.Labels, p.Name)
			}
		}
	}
	for _, t := range n.traits() {
		for _, group := range sharingNames(parts) {
			if differ(group, t.of) {
				n.rename(group, t)
			}
		}
	}
}

// traits returns what may set apart parts of one name, the most readable first.
func (n *namer) traits() (traits []trait) {
	onBoard := n.first(references) != nil
	for _, c := range n.with(title, rating, description, detail, link) {
		// In a bill of materials, a part number is one part. Elsewhere it may be a style that comes in several sizes.
		splitsNumbers := !onBoard && c.role == detail && !among(makers, c.keyword) && c.mostly(func(cell string) bool { return len(cell) <= 20 })
		traits = append(traits, trait{unreadable: c.role == link, of: func(p *part) string {
			if p.isNumbered() && !splitsNumbers {
				return ""
			}
			if c.role == link {
				address, _, _ := strings.Cut(c.cells[p.row], "#")
				return address
			}
			return detailAt(p.row, c)
		}})
	}
	// Names are compared without regard to case, but 1m is a milliohm and 1M a megohm.
	traits = append(traits, trait{unreadable: true, of: func(p *part) string {
		if !p.isNumbered() && p.References != nil && mega.MatchString(p.Name) {
			return "mega"
		}
		return ""
	}})
	// A 10k at R1 is a resistor, and a 10k at RV1 is not. A footprint would have told them apart already.
	return append(traits, trait{unreadable: true, of: func(p *part) string {
		if p.number != "" || p.References == nil || n.detailsAt(p.row) != nil {
			return ""
		}
		return lettersOf(p.References[0])
	}})
}

var mega = regexp.MustCompile(`^\d[\d.,]* ?M(?:$|[^a-zA-Z]|[RoO])`)

// rename appends a trait to the names in a group. For an unreadable trait it appends the first designator or line number.
func (n *namer) rename(group []*part, t trait) {
	suffixes := map[string]string{}
	for _, p := range group {
		said := t.of(p)
		key := text.Fold(said)
		switch _, known := suffixes[key]; {
		case known:
		case t.unreadable && p.References != nil:
			suffixes[key] = " (" + p.References[0] + ")"
		case t.unreadable || len(said) > maxDescription:
			suffixes[key] = " (line " + strconv.Itoa(p.Line) + ")"
		case said != "":
			suffixes[key] = ", " + said
		}
		if suffixes[key] != "" {
			if p.number != "" {
				p.AnyOf = nil // The number that they share would buy any of them.
			}
			p.Name, p.Labels = p.Name+suffixes[key], append(p.Labels, p.Name)
		}
	}
}

// splits reports whether parts that would be summed differ in a column. A bill of materials goes by part number.
func (n *namer) splits(c *column) bool {
	if n.summed == nil {
		var parts []*part
		for _, p := range n.parts {
			if !p.isNumbered() || n.first(references) == nil {
				parts = append(parts, &p)
			}
		}
		n.setApart(parts)
		n.summed = append([][]*part{}, sharingNames(parts)...)
	}
	return slices.ContainsFunc(n.summed, func(group []*part) bool {
		return differ(group, func(p *part) string { return c.cells[p.row] })
	})
}
