// Package words writes numbers and lists as a sentence needs them.
package words

import (
	"strconv"
	"strings"
)

// Count returns "1 day" or "1,200 days".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Number returns n with its thousands set apart.
func Number[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// List returns "a, b and c", naming no more than four.
func List(names []string) string {
	const shown = 4
	if n := len(names); n > shown {
		names = append(names[:shown-1:shown-1], Number(n-shown+1)+" more")
	}
	return Join(names, "and")
}

// Join returns "a, b or c", with any conjunction and however many names.
func Join(names []string, conjunction string) string {
	last := len(names) - 1
	if last <= 0 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}

// Several is like List, but names up to six. It counts a longer list and gives examples:
// "12 items (such as a, b and c)".
func Several(names []string, noun string) string { return SeveralOf(names, len(names), noun) }

// SeveralOf is Several for a list of n names, of which only the first are at hand.
func SeveralOf(first []string, n int, noun string) string {
	const named, examples = 6, 3
	if n > min(named, len(first)) {
		return Count(n, noun) + " (such as " + List(first[:min(examples, len(first))]) + ")"
	}
	return Join(first[:n], "and")
}
