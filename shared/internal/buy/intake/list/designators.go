package list

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxDesignators is the most that one cell may stand for.
const maxDesignators = 2_000

var (
	rangeSign       = regexp.MustCompile(`(\d) ?(?:[-–—~:…]|\.\.\.?|\bto\b|\bthru\b) ?(\pL{0,8}\d)`)
	designatorRange = regexp.MustCompile(`^(\D*)(\d{1,6})-(\D*)(\d{1,6})$`)
	designator      = regexp.MustCompile(`^(\pL[\pL_$]{0,7})(?:\d{1,4}(?:[._]?\pL{1,2}\d?|[._]\d+)?|\?|\*+)$`)
	// usualDesignator has one of the letters that boards use, so it is one under any heading.
	usualDesignator = regexp.MustCompile(`^(?:[RCLDUJQPSXYFKT]|IC|JP|SW|TP|FB|RN|RV|VR|CN|CON|LED|BT|BZ|SJ|SV|ZD|MH|H|USB|XTAL|U\$)[1-9]\d{0,2}[A-Z]?$`)
)

// designators returns those in a cell such as "R1-R3, R7" or "R2,3", with ranges
// spelt out. Unclear is the first range that cannot be, which is kept as it is written.
func designators(cell string) (all []string, unclear string) {
	prefix := ""
	for _, token := range strings.FieldsFunc(rangeSign.ReplaceAllString(cell, "$1-$2"), func(c rune) bool { return strings.ContainsRune(",; /&，、", c) }) {
		if token[0] >= '0' && token[0] <= '9' && strings.Trim(token, "0123456789-") == "" {
			token = prefix + token
		}
		spelt := []string{token}
		if m := designatorRange.FindStringSubmatch(token); m != nil {
			if spelt = spellRange(m, maxDesignators-len(all)); spelt == nil {
				spelt, unclear = []string{token}, token
			}
		} else if strings.Contains(token, "..") || strings.Contains(token, "…") || strings.HasSuffix(token, "-") || rangeSign.MatchString(token) {
			unclear = token
		}
		all, prefix = append(all, spelt...), lettersOf(spelt[0])
	}
	return all, unclear
}

// spellRange returns each designator of a match of designatorRange, or nil if it is no range or has more than most.
func spellRange(m []string, most int) (all []string) {
	from, _ := strconv.Atoi(m[2])
	to, _ := strconv.Atoi(m[4])
	if m[1] == "" || m[3] != "" && !strings.EqualFold(m[1], m[3]) || to <= from || to-from >= most {
		return nil
	}
	for n := from; n <= to; n++ {
		digits := strconv.Itoa(n)
		all = append(all, m[1]+strings.Repeat("0", max(0, len(m[2])-len(digits)))+digits)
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

// firstDesignator returns the word with which a cell starts.
func firstDesignator(cell string) string {
	if end := strings.IndexAny(cell, ",; /-–~.…，"); end >= 0 {
		return cell[:end]
	}
	return cell
}

// startsWithDesignator reports whether a cell could be designators, under a heading that says so.
func startsWithDesignator(cell string) bool { return designator.MatchString(firstDesignator(cell)) }

// isUsualDesignators reports whether a cell is nothing but designators with the usual letters.
func isUsualDesignators(cell string) bool {
	if !usualDesignator.MatchString(firstDesignator(cell)) {
		return false
	}
	all, unclear := designators(cell)
	return unclear == "" && !slices.ContainsFunc(all, func(d string) bool { return !designator.MatchString(d) })
}
