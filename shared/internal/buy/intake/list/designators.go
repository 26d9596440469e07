package list

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Limits on the designators in one range, and on the letters that they share. A designator, such as R12, names a part's place
// on a circuit board.
const (
	maxRange   = 2_000
	maxLetters = 16
)

var (
	rangeSign       = regexp.MustCompile(`(\d) ?(?:[-–—~:…]|\.\.\.?|\bto\b|\bthru\b) ?(\pL{0,8}\d)`)
	designatorRange = regexp.MustCompile(`^([^\d?*]{1,16})(\d{1,6})-(\D*)(\d{1,6})$`)
	designator      = regexp.MustCompile(`^(\pL[\pL_$]{0,7})(?:\d{1,4}(?:[._]?\pL{1,2}\d?|[._]\d+)?|\?|\*+)$`)
	conjunction     = regexp.MustCompile(` (?:and|AND|und|et|\+) `)
	bracketedRemark = regexp.MustCompile(` \([^\d()]*\)`)
	// usualDesignator has one of the letters that boards use, so it is one under any heading.
	usualDesignator = regexp.MustCompile(`^(?:[RCLDUJQPSXYFKT]|IC|JP|SW|TP|FB|RN|RV|VR|CN|CON|LED|BT|BZ|SJ|SV|ZD|MH|H|USB|XTAL|U\$)[1-9]\d{0,2}[A-Z]?$`)
)

// A span is one designator, or a range of count of them that starts with first.
type span struct {
	first string
	count int
}

// groupsOf cuts a cell at its commas and the like, and then each piece at its spaces.
// It leaves out remarks such as "(optional)".
func groupsOf(cell string) (groups [][]string) {
	cell = conjunction.ReplaceAllString(bracketedRemark.ReplaceAllString(cell, " "), ",")
	for piece := range strings.FieldsFuncSeq(rangeSign.ReplaceAllString(cell, "$1-$2"), func(c rune) bool { return strings.ContainsRune(",;/&，、", c) }) {
		groups = append(groups, strings.Fields(piece))
	}
	return groups
}

// spansOf reads a cell such as "R1-R3, R7" or "R2,3", and returns how many designators it
// stands for. Unclear is a range that cannot be counted, which is kept as it is written.
func spansOf(cell string) (spans []span, count int, unclear string) {
	prefix := ""
	for _, token := range slices.Concat(groupsOf(cell)...) {
		if token[0] >= '0' && token[0] <= '9' && strings.Trim(token, "0123456789-") == "" {
			token = prefix + token
		}
		s, isRange := rangeOf(token)
		if !isRange && (strings.Contains(token, "..") || strings.Contains(token, "…") || strings.HasSuffix(token, "-") || rangeSign.MatchString(token)) {
			unclear = token
		}
		if letters := lettersOf(token); len(letters) <= maxLetters {
			prefix = letters
		}
		spans, count = append(spans, s), count+s.count
	}
	return spans, count, unclear
}

// rangeOf reads R1-R4 or R1-4. Anything else is a span of one.
func rangeOf(token string) (s span, isRange bool) {
	m := designatorRange.FindStringSubmatch(token)
	if m == nil {
		return span{token, 1}, false
	}
	from, _ := strconv.Atoi(m[2])
	to, _ := strconv.Atoi(m[4])
	if m[3] != "" && !strings.EqualFold(m[1], m[3]) || to <= from || to-from >= maxRange {
		return span{token, 1}, false
	}
	return span{m[1] + m[2], to - from + 1}, true
}

func expandSpans(spans []span) (all []string) {
	for _, s := range spans {
		all = append(all, s.first)
		letters := lettersOf(s.first)
		from, _ := strconv.Atoi(s.first[len(letters):])
		for n := from + 1; n < from+s.count; n++ {
			all = append(all, fmt.Sprintf("%s%0*d", letters, len(s.first)-len(letters), n))
		}
	}
	return all
}

// lettersOf returns the R of R12, which says what kind of part it is.
func lettersOf(designator string) string {
	if end := strings.IndexAny(designator, "0123456789?*"); end >= 0 {
		return designator[:end]
	}
	return ""
}

func firstDesignator(cell string) string {
	if end := strings.IndexAny(cell, ",; /-–~.…，"); end >= 0 {
		return cell[:end]
	}
	return cell
}

// startsWithDesignator reports whether a cell could be designators, under a heading that says so.
func startsWithDesignator(cell string) bool { return designator.MatchString(firstDesignator(cell)) }

func isUsualDesignators(cell string) bool {
	if !usualDesignator.MatchString(firstDesignator(cell)) {
		return false
	}
	spans, _, unclear := spansOf(cell)
	return unclear == "" && !slices.ContainsFunc(spans, func(s span) bool { return !designator.MatchString(s.first) })
}

var (
	// numberedName matches what a board editor could call a part, such as R1, MountingHole2, R1-R4 or LED_RED.
	numberedName = regexp.MustCompile(`^[^\d(].*[\d?*]$|_`)
	multiplier   = regexp.MustCompile(`^[x×]\d+$`)
)

// isProse reports whether a cell of designators holds words instead, such as "Battery box" or "M2.5 Screw 6mm". Names in
// capitals, such as "RUN, 3V3", count as designators only if more than a space separates them.
func isProse(cell string) bool {
	groups := groupsOf(cell)
	if len(slices.Concat(groups...)) < 2 {
		return false
	}
	for _, words := range groups {
		for _, word := range words {
			switch {
			case multiplier.MatchString(word):
				return true
			case designator.MatchString(word), numberedName.MatchString(word), strings.Trim(word, ".…") == "":
			case len(words) > 1, word != strings.ToUpper(word), measurement.MatchString(word):
				return true
			}
		}
	}
	return false
}

// namesHardware reports whether a row's only words name a part, as "M3 nut" does, and so are no heading or note.
func namesHardware(words string) bool {
	const mostWords = 5
	first, _, _ := strings.Cut(strings.ToLower(words), " ")
	return startsWithDesignator(words) || mentionsSize(words) && strings.Count(words, " ") < mostWords && !among("all note note: use", first)
}
