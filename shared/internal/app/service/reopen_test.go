package service_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
)

// reopened returns a run's request as a form would send it back, and the notes on it.
func reopened(r *apptest.Rig, run string) (request, notes string) {
	r.T.Helper()
	opened, err := r.Reopen(r.T.Context(), apptest.Shopper, run)
	r.Must(err)
	data, err := opened.Request.JSON()
	r.Must(err)
	return string(data), strings.Join(opened.Notes, " ")
}

func TestAReopenedRequestGivesTheSameSnapshot(t *testing.T) {
	r := apptest.New(t, home.Options{}, "wednesday 18:00", "2099-06-10 18:00", "conditions:", "stress: 0\ntimes: 1\nconditions:")
	for name, first := range map[string]service.Run{"files": r.Go(), "example": r.Submit(service.Submission{Example: "electronics"})} {
		request, _ := reopened(r, first.ID)
		second := r.Submit(service.Submission{Request: []byte(request), Earlier: first.ID})
		if was, is := r.ReportOf(first), r.ReportOf(second); was.SnapshotHash != is.SnapshotHash || second.Earlier != first.ID {
			t.Errorf("%s: the run is made from %q, and this request gives another snapshot: %s", name, second.Earlier, request)
		}
	}
}

func TestReopeningKeepsOtherCatalogsAndSaysWhatIsStale(t *testing.T) {
	r := apptest.New(t, home.Options{}, "wednesday 18:00", "2020-06-10 18:00", "friday 18:00", "2020-06-12", "conditions:", "stress: 0\nconditions:")
	first := r.Go()
	other, err := r.PutCatalog(t.Context(), apptest.Shopper, "offers.csv", []byte("item,price\nrope,3\n"), service.Settings{})
	r.Must(err)
	request, notes := reopened(r, first.ID)
	if !strings.Contains(request, `"deadline":"2020-06-12"`) || strings.Contains(request, "order_at") || !strings.Contains(request, `"stored":"offers (`) ||
		!strings.Contains(notes, "deadline has passed") {
		t.Errorf("got %s with the notes %q", request, notes)
	}
	if kept, err := r.Catalog(t.Context(), apptest.Shopper, "offers.csv", 0); err != nil || kept.Hash != other.Hash {
		t.Errorf("another catalog of that name was replaced: %v", err)
	}

	r.Must(os.Remove(filepath.Join(r.Dir, "offers.csv")))
	if request, notes = reopened(r, first.ID); !strings.Contains(request, `"catalogs":[]`) || !strings.Contains(notes, "There is no file offers.csv") {
		t.Errorf("with its catalog gone, got %s with the notes %q", request, notes)
	}
}
