package cli

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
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
	for _, remote := range []bool{false, true} {
		l, work := &laptop{T: t, data: t.TempDir()}, stalled{reached: make(chan struct{}), stopped: make(chan struct{})}
		other, err := home.Open(l.data, home.Options{Adjust: func(c *service.Config) { work.Evidence = c.Evidence; c.Evidence = work }})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := other.Close(); err != nil {
				t.Error(err)
			}
		})
		run, _, err := other.Rehearse(t.Context(), home.Person(), service.Submission{Example: "camping"})
		if err != nil {
			t.Fatal(err)
		}
		<-work.reached
		if remote {
			l.run(0, "Commands use that server", "login", "--no-browser", startListening(t, "serve", "--data", l.data))
		}
		l.run(0, "cancelled run "+run.ID, "cancel", run.ID)
		<-work.stopped
		l.run(0, `"cancelled"`, "cancel", run.ID, "--json")

		finished := l.demo()
		l.run(1, "rehearsal decline", "cancel", finished)
		l.run(0, "accepted plan", "accept", finished, "B")
		l.run(1, `"already_ended"`, "cancel", finished, "--json")
		l.run(2, "There is no run", "cancel", "none")
	}
}

func TestARunThatIsTooLargeSaysWhatWouldFit(t *testing.T) {
	local := &laptop{T: t, data: t.TempDir()}
	remote, _ := onAServer(t)
	dir, offers, items := t.TempDir(), "supplier,item,price,shipping,delivery\n", ""
	for i := range 40 {
		items += fmt.Sprintf("{item: part%d, quantity: 1}, ", i)
		for _, supplier := range "ABCDEFGH" {
			offers += fmt.Sprintf("%c,part%d,1.00,0,24h\n", supplier, i)
		}
	}
	local.write(dir, "offers.csv", offers)
	request := local.write(dir, "r.yaml", "items: ["+strings.TrimSuffix(items, ", ")+"]\nbudget: 90 USD\ndeadline: 2099-01-01\ncatalogs: [offers.csv]\nplans: [A, B, C, D, E, F, G, H]\nstress: 2\n")
	for _, l := range []*laptop{local, remote} {
		l.run(2, "--take fewer-plans", "run", request)
		run := regexp.MustCompile(`rehearsal again .*\b([0-9a-z]{16})\b`).FindStringSubmatch(l.stderr.String())[1]
		l.run(2, `"fixes"`, "show", run, "--json")
		l.run(1, "has failed already", "cancel", run)
		l.run(2, "It proposes stress-1 and fewer-plans", "again", run, "--take", "luck")
		l.run(2, "give 0, 1 or 2", "again", run, "--stress", "3")
		l.run(0, "$40.00", "again", run, "--take", "fewer-plans", "--stress", "0")
		if l == local {
			l.run(0, "$40.00", "again", run, "--take", "stress-1")
		}
	}
}
