package text

import "strings"

// Nearest returns the known name that is most like s, and whether it is so
// like it that s may be a slip for it. Of equals it returns the first.
func Nearest(s string, known []string) (name string, likely bool) {
	s = Fold(s)
	least := -1
	for _, candidate := range known {
		folded := Fold(candidate)
		d := Distance(s, folded)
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

// Distance counts the characters that must be added, dropped, changed or
// swapped with a neighbour to turn a into b. It looks at the first 64 of each.
func Distance(a, b string) int {
	const longest = 64
	x, y := []rune(head(a, longest)), []rune(head(b, longest))
	var rows [3][longest + 1]int
	older, above, row := &rows[0], &rows[1], &rows[2]
	for j := range row {
		row[j] = j
	}
	for i := range x {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range y {
			change := above[j]
			if x[i] != y[j] {
				change++
			}
			row[j+1] = min(change, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && x[i] == y[j-1] && x[i-1] == y[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(y)]
}
