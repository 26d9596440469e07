package words_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func TestNumbersAndLists(t *testing.T) {
	names := strings.Fields("a b c d e f g")
	for _, c := range [][2]string{
		{words.Number(0), "0"},
		{words.Number(999), "999"},
		{words.Number(-100), "-100"},
		{words.Number(-100_000), "-100,000"},
		{words.Number(int64(1_234_567_890_123)), "1,234,567,890,123"},
		{words.Count(0, "day"), "0 days"},
		{words.Count(1, "day"), "1 day"},
		{words.Count(1200, "business day"), "1,200 business days"},
		{words.List(nil), ""},
		{words.List(names[:1]), "a"},
		{words.List(names[:2]), "a and b"},
		{words.List(names[:4]), "a, b, c and d"},
		{words.List(names[:5]), "a, b, c and 2 more"},
		{words.List(slices.Repeat(names[:1], 1003)), "a, a, a and 1,000 more"},
		{words.Join(names, "or"), "a, b, c, d, e, f or g"},
		{words.Several(nil, "item"), ""},
		{words.Several(names[:1], "item"), "a"},
		{words.Several(names[:6], "item"), "a, b, c, d, e and f"},
		{words.Several(names, "item"), "7 items (such as a, b and c)"},
		{words.SeveralOf(names[:2], 3, "item"), "3 items (such as a and b)"},
		{strings.Join(names, ""), "abcdefg"}, // None of those changed the caller's list.
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
