package draft_test

import (
	"slices"
	"testing"
	"time"
	_ "time/tzdata" // so that the test does not depend on the machine's zones

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/draft"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// It is Wednesday evening there, and Thursday in UTC.
var work = draft.Work{Now: time.Date(2027, 6, 10, 1, 0, 0, 0, time.UTC), Timezone: "America/Los_Angeles"}

func TestRead(t *testing.T) {
	for _, c := range []struct {
		budget, deadline, wantBudget, wantDeadline string
		missing                                    []string
	}{
		{"$200", "friday 6 PM", "200.00 USD", "2027-06-11 18:00", nil},
		{"1,200 EUR", "tomorrow", "1200.00 EUR", "2027-06-10", nil},
		{"", "friday", "", "2027-06-11", []string{"budget"}},
		{"", "", "", "", []string{"budget", "deadline"}},
	} {
		d, err := draft.Read(work, draft.Reading{Items: []draft.Item{{Item: "tent", Quantity: 1}}, Budget: c.budget, Deadline: c.deadline})
		if err != nil || d.Budget != c.wantBudget || d.Deadline != c.wantDeadline || !slices.Equal(d.Missing, c.missing) {
			t.Errorf("%+v gives %+v, %v", c, d, err)
		}
	}
	for _, bad := range []draft.Reading{{Budget: "cheap"}, {Deadline: "2020-01-01"}, {Country: "??"}} {
		bad.Items = []draft.Item{{Item: "tent", Quantity: 1}}
		if _, err := draft.Read(work, bad); !refusal.Is(err, refusal.InvalidInput) {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestAModelsWordsStayText(t *testing.T) {
	const name = `12" tent}, \ # größe`
	d, err := draft.Read(work, draft.Reading{Title: "x\"\ncatalogs: [other.csv]", Items: []draft.Item{{Item: name, Quantity: 2}}, Budget: "$9", Deadline: "friday"})
	r, problems := request.Read("", []byte(d.YAML([]string{"offers.csv"})), request.Defaults{Now: work.Now})
	if problems = append(problems, r.ResolveItems(nil)...); err != nil || len(problems) > 0 || len(r.Catalogs) != 1 || r.Catalogs[0].File != "offers.csv" || r.Items[0].Name != name {
		t.Errorf("got %+v, with %v and %v", r, problems, err)
	}
}
