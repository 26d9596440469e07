package home_test

import (
	"context"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial"
)

// Each episodes-N.zip is a data folder in which "rehearsal test" ran real agents. In the first, they
// buy under faults and a changed request, and make calls that are valid, malformed and outside their role.
func TestStoredEpisodesStillReplay(t *testing.T) {
	forEachStored(t, "episodes", func(t *testing.T, zipped []byte) {
		h, ctx := openStored(t, unpack(t, zipped), sameStores), t.Context()
		listed := buytest.Must(h.Episodes(ctx, owner, "", 50)).Episodes
		if len(listed) == 0 {
			t.Fatal("there are no episodes")
		}
		for _, e := range listed {
			old, shown := buytest.Must(h.EpisodeRecord(ctx, owner, e.ID)), buytest.Must(h.Episode(ctx, owner, e.ID))
			if shown.Outcome != old.Outcome || shown.Spend != old.Spend || len(shown.Violations) != len(old.Violations) || len(shown.Steps) == 0 {
				t.Errorf("%s was judged %+v, and now %+v", old.Condition, old.Verdict, shown.Verdict)
			}
			var again string
			runner := trial.Runner{Save: func(_ context.Context, r *trial.Record) error { again = r.Journal; return nil }}
			if report := buytest.Must(runner.Replay(ctx, old, nil)); report.Failed > 0 || again != old.Journal {
				t.Errorf("the replay of %s has the failures %q and the journal\n%s\nwant\n%s", old.Condition, report.Episodes[0].Failures, again, old.Journal)
			}
		}
	})
}
