package list

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type rowMarks struct {
	*grid
	// out has a test for each column that can mark a row. It is given the row's cell, even a blank one.
	out map[*column]func(cell string) bool
	// blankIsOptional holds the columns in which a blank cell makes its row optional.
	blankIsOptional map[*column]bool
}

func (g *grid) newRowMarks() *rowMarks {
	s := &rowMarks{grid: g, out: map[*column]func(string) bool{}, blankIsOptional: map[*column]bool{}}
	onBoard := g.first(references) != nil
	for _, c := range g.columns {
		switch c.role {
		case unknown, ignored:
		case unwanted:
			s.out[c] = c.leavesOut()
		case optional, required:
			s.out[c], s.blankIsOptional[c] = notFitted.MatchString, c.marksOnlyRequired()
		case wanted:
			blankIsNo := c.blankMeansNo()
			s.out[c] = func(cell string) bool { return saysNo(cell) || cell == "" && blankIsNo }
		case rating:
			s.out[c] = func(cell string) bool { return isTagged(cell) || onBoard && notConnected.MatchString(cell) }
		case link, anyOf:
		default:
			s.out[c] = notFitted.MatchString
			// Outside a bill of materials, "do not fit" may be part of a name.
			if onBoard || c.role == quantity {
				s.out[c] = isTagged
			}
		}
	}
	return s
}

func isTagged(cell string) bool {
	return len(cell) < 300 && (notFitted.MatchString(cell) || tagsNoFit.MatchString(cell))
}

// leavesOut returns the test for a column that marks what is not to be bought. In a column of notes, only words such as "DNP"
// count. Otherwise anything but a no does.
func (c *column) leavesOut() func(cell string) bool {
	if c.headed != unwanted && c.count(isMark) > 0 {
		return isMark
	}
	return func(cell string) bool {
		yes, ok := parseYesNo(cell)
		return cell != "" && (yes || !ok) && !among("fit fitted populate populated", strings.ToLower(cell))
	}
}

func (c *column) blankMeansNo() bool {
	return c.filled > 0 && c.filled < len(c.cells) && c.count(saysNo) == 0
}

func saysNo(cell string) bool {
	yes, ok := parseYesNo(cell)
	return ok && !yes || isMark(cell)
}

func (s *rowMarks) isUnwanted(row int) bool {
	for c, test := range s.out {
		if test(c.cells[row]) {
			return true
		}
	}
	return s.rows[row].unfitted
}

// isMixed reports whether a row stands for parts that are not alike: KiCad
// has grouped different ones, or only some of its designators are marked.
func (s *rowMarks) isMixed(row int) bool {
	for _, c := range s.columns {
		if c.role != ignored && c.role != unknown && c.role != link && c.role != description && strings.Contains(c.cells[row], "mixed values --") {
			return true
		}
	}
	placed := s.rows[row].designators
	return len(placed) > 2 && slices.ContainsFunc(placed, notFitted.MatchString)
}

// These are cells as [text.Word] gives them.
//
//nolint:misspell // These are not all English.
const (
	// plainlyOptional words say so under any heading.
	plainlyOptional = "optional opt nice nicetohave could couldhave want wish ifpossible facultatif optionnel opcional opzionale"
	optionalWords   = plainlyOptional + " should shouldhave wanted maybe extra bonus low notrequired"
	requiredWords   = "must musthave required req need needed essential mandatory necessary critical high medium normal urgent pflicht obligatoire"
)

const optionalPhrase = `(?:optional|nice[ -]to[ -]have|if it fits|if possible)`

var (
	bracketedOptional = regexp.MustCompile(`(?i) ?[(\[] ?` + optionalPhrase + ` ?[)\]]`)
	// closingOptional ends a cell. In its middle, the mark may be for only one of several parts.
	closingOptional = regexp.MustCompile(bracketedOptional.String() + `$`)
	// looseOptional matches the marks without brackets that a plain line may have.
	looseOptional = regexp.MustCompile(`(?i)^` + optionalPhrase + `(?::| [-–—]) *| *(?:[,;:\t]| [-–—]) *` + optionalPhrase + `[.!]?$`)
	// optionalNote matches a note that makes its row optional. "If possible, blue" is about the colour, and does not match.
	optionalNote    = regexp.MustCompile(`(?i)^[(\[]?(?:` + optionalPhrase + `[)\].!]*$|(?:optional|nice[ -]to[ -]have)(?:[)\].,;:!]| [-–—(]))`)
	optionalSection = regexp.MustCompile(`(?i)^[#/*\s-]*(?:` + optionalPhrase + `s?(?: (?:items|parts|components|extras))?|wish ?list)[:*\s-]*$`)
)

// cutOptional returns a text without the words that mark it as optional, and whether it had any beside other words.
func cutOptional(s string, marks ...*regexp.Regexp) (rest string, optional bool) {
	if len(s) < len("x,optional") || len(s) > 2*maxName {
		return s, false
	}
	for _, mark := range marks {
		if at := mark.FindStringIndex(s); at != nil {
			if rest = strings.TrimSpace(s[:at[0]] + s[at[1]:]); rest != "" {
				return rest, true
			}
		}
	}
	return s, false
}

// cutTags takes "(optional)" off the ends of a row's cells, and returns the positions of those that had it.
func cutTags(cells []string) (tagged []int) {
	for i, cell := range cells {
		if strings.HasSuffix(cell, ")") || strings.HasSuffix(cell, "]") {
			var cut bool
			if cells[i], cut = cutOptional(cell, closingOptional); cut {
				tagged = append(tagged, i)
			}
		}
	}
	return tagged
}

func isPriority(cell string) bool {
	return among(optionalWords, text.Word(cell)) || among(requiredWords, text.Word(cell))
}

// holdsPriorities reports whether a column says of its rows in words that some are optional, whatever its heading.
func (c *column) holdsPriorities() bool {
	return c.count(func(cell string) bool { return among(plainlyOptional, text.Word(cell)) }) > 0 && c.count(isPriority) == c.filled
}

func (c *column) saysYesOrNo() bool {
	return c.mostly(func(cell string) bool { return !hasDigit(cell) && (isYesNo(cell) || isPriority(cell)) })
}

// isOptional reports whether a row is marked as optional. It returns a fault for a cell that says neither yes nor no.
func (s *rowMarks) isOptional(row int) (optionalRow bool, fault *SkippedLine) {
	optionalRow = s.rows[row].optional
	for _, c := range s.columns {
		cell := c.cells[row]
		// After a colour or a note, "(optional)" is said of that, and not of the item.
		if slices.Contains(s.rows[row].tagged, c.index) && (slices.Contains(namingRoles, c.role) || c.role == quantity || c.role == references) {
			optionalRow = true
		}
		if c.role != optional && c.role != required {
			optionalRow = optionalRow || !c.answered && (c.role == ignored || c.role == unknown) && len(cell) < 300 && optionalNote.MatchString(cell)
			continue
		}
		switch yes, isClear := parseYesNo(cell); {
		case cell == "":
			optionalRow = optionalRow || s.blankIsOptional[c]
		case isClear:
			optionalRow = optionalRow || yes == (c.role == optional)
		case isPriority(cell) || optionalNote.MatchString(cell):
			optionalRow = optionalRow || !among(requiredWords, text.Word(cell))
		default:
			return false, &SkippedLine{Reason: "The cell " + text.Quote(cell) + " under " + c.name() + " does not say whether the item is optional.", Remedy: "Write yes or no."}
		}
	}
	return optionalRow, nil
}

// marksOnlyRequired reports whether a column ticks the required rows and says nothing of the others, which are then optional.
func (c *column) marksOnlyRequired() bool {
	return c.role == required && c.filled > 0 && c.filled == c.count(func(cell string) bool {
		yes, _ := parseYesNo(cell)
		return yes || among(requiredWords, text.Word(cell))
	})
}

// OptionalSuffix ends the name that [SetOptionalApart] gives to the optional part of an item.
const OptionalSuffix = " (optional)"

// SetOptionalApart makes two items of a name that is listed both as optional and as required, so that
// they are not summed. The optional one takes the same offers. It returns a warning if there is any such name.
func SetOptionalApart(entries []*Entry) (warnings []string) {
	needed := map[string]bool{}
	for _, e := range entries {
		if !e.Optional {
			needed[text.Fold(e.Name)] = true
		}
	}
	var names []string
	for _, e := range entries {
		if e.Optional && needed[text.Fold(e.Name)] {
			names = append(names, text.Quote(e.Name))
			e.Name, e.AnyOf = e.Name+OptionalSuffix, append([]string{e.Name}, e.AnyOf...)
		}
	}
	if names == nil {
		return nil
	}
	slices.Sort(names)
	return []string{"The list has " + words.List(slices.Compact(names)) + " both as required and as optional. The optional units are an item of their own, whose name ends in" + OptionalSuffix + "."}
}

// saysOptionalOutright reports whether a row is marked in a column meant for that. A note or a blank is less certain, and so is
// a no under Required, which can also mean that the item is not wanted at all.
func (g *grid) saysOptionalOutright(row int) bool {
	return cellsAt(row, slices.DeleteFunc(g.with(optional, required), func(c *column) bool { return c.role == required && !c.answered })) != nil
}
