package approval

import (
	"fmt"
	"slices"
	"testing"
)

func TestAnEarlierSignerMovesOverToMakeRoom(t *testing.T) {
	if got := matchSeats([]string{"approver", "finance"}, [][]string{{"approver", "finance"}, {"approver"}, {"approver"}}); !slices.Equal(got, []string{"finance", "approver", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestEarlierSeatsAreFilledFirst(t *testing.T) {
	for want, mayFill := range map[string][][]string{
		"[books]":          {{"approver", "books"}},
		"[books approver]": {{"approver", "books"}, {"approver", "books"}},
		"[books chief]":    {{"approver", "books", "chief"}, {"approver", "chief"}},
		"[approver ]":      {{"approver"}, {"approver"}},
	} {
		if got := fmt.Sprint(matchSeats([]string{"chief", "books", "approver"}, mayFill)); got != want {
			t.Errorf("%q are seated as %s, want %s", mayFill, got, want)
		}
	}
}
