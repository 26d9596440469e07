package cli_test

import (
	"context"
	"io"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// stalled is evidence whose first report is never stored.
type stalled struct {
	store.Evidence
	reached, stopped chan struct{}
}

func (s stalled) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if o.Writer != "report" {
		return s.Evidence.Put(ctx, o, write)
	}
	close(s.reached)
	<-ctx.Done()
	close(s.stopped)
	return ctx.Err()
}

func TestCancelStopsAnotherProcess(t *testing.T) {
	t.Parallel()
	for _, remote := range []bool{false, true} {
		l, work := clitest.New(t), stalled{reached: make(chan struct{}), stopped: make(chan struct{})}
		other, err := home.Open(l.Data, home.Options{Adjust: func(c *service.Config) { work.Evidence = c.Evidence; c.Evidence = work }})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := other.Close(); err != nil {
				t.Error(err)
			}
		})
		run, _, err := other.Rehearse(t.Context(), home.Person(), purchases.Submission{Example: "camping"})
		if err != nil {
			t.Fatal(err)
		}
		<-work.reached
		if remote {
			l.LogIn("--data", l.Data)
		}
		l.Expect(0, "cancelled run "+run.ID, "cancel", run.ID)
		<-work.stopped
		l.Expect(0, `"cancelled"`, "cancel", run.ID, "--json")

		finished := demo(l)
		l.Expect(1, "rehearsal decline", "cancel", finished)
		l.Expect(0, "accepted plan", "accept", finished, "B")
		l.Expect(1, `"already_ended"`, "cancel", finished, "--json")
		l.Expect(2, "There is no run", "cancel", "none")
	}
}
