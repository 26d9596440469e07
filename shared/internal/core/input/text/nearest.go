package text

import (
	"strings"

	"github.com/hbollon/go-edlib"
)

// Nearest returns the known name that is most like s, and whether s is likely a misspelling of it. On a tie it returns the first.
func Nearest(s string, known []string) (name string, likely bool) {
	const longest = 64 // Comparing takes time by the square of the length.
	s = Fold(s)
	least := -1
	for _, candidate := range known {
		folded := Fold(candidate)
		d := edlib.OSADamerauLevenshteinDistance(head(s, longest), head(folded, longest))
		slip := d <= max(len(s), len(folded))/3
		if min(len(s), len(folded)) >= 3 && (strings.Contains(folded, s) || strings.Contains(s, folded)) {
			d, slip = min(d, 2), true
		}
		if least < 0 || slip && !likely || slip == likely && d < least {
			name, least, likely = candidate, d, slip
		}
	}
	return name, likely
}
