// Package words writes numbers and lists as a sentence needs them.
package words

import (
	"fmt"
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
	switch n := len(names); {
	case n <= 1:
		return strings.Join(names, "")
	case n > shown:
		return fmt.Sprintf("%s and %s more", strings.Join(names[:shown-1], ", "), Number(n-shown+1))
	default:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
}

// Several is List for the sentences of a report, which must read as whole. It counts a long
// list and gives examples: "12 items (such as a, b and c)".
func Several(names []string, noun string) string { return SeveralOf(names, len(names), noun) }

// SeveralOf is Several for a list of n names, of which only the first are at hand.
func SeveralOf(first []string, n int, noun string) string {
	const named, examples = 6, 3
	if n > min(named, len(first)) {
		return Count(n, noun) + " (such as " + List(first[:min(examples, len(first))]) + ")"
	}
	if n <= 1 {
		return strings.Join(first, "")
	}
	return strings.Join(first[:n-1], ", ") + " and " + first[n-1]
}
