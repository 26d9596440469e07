package buy

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/session"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestEveryFailureToApplySaysWhatIsPaidAndHowToCarryOn(t *testing.T) {
	a := &app{new(session.Session)}
	full, lost := errors.New("the disk is full"), refusal.New(refusal.Unavailable, "The server cannot be reached.")
	last := &receipt.Receipts{Says: "So far $5.00 is paid to A."}
	for _, c := range []struct {
		last *receipt.Receipts
		err  error
		says string
	}{
		{nil, &purchases.ApplyError{Why: refusal.New(refusal.Internal, "%s", last.Says), Cause: full}, "$5.00 is paid to A. The cause: the disk is full."},
		{last, lost, "reached. The last word was: So far $5.00"},
		{last, full, "full. The last word was: So far $5.00"},
		{nil, lost, "Orders may have been paid."},
	} {
		got := a.applyFailure(t.Context(), "RUN", c.last, c.err).Error()
		if !strings.Contains(got, c.says) || !strings.HasSuffix(got, "apply RUN") {
			t.Errorf("got %q, want %q", got, c.says)
		}
	}
	if got := a.applyFailure(t.Context(), "RUN", nil, refusal.New(refusal.Expired, "It expired.")); got.Error() != "It expired." {
		t.Errorf("a refusal to begin became %q", got)
	}
}

// oneBrief is a backend that has nothing but a brief.
type oneBrief struct {
	session.Backend
	signed brief.Signed
}

func (b *oneBrief) Brief(context.Context, auth.Principal, string) (*brief.Signed, error) {
	return &b.signed, nil
}

func TestWarningsBeforeOrdering(t *testing.T) {
	now := time.Date(2027, time.June, 9, 12, 0, 0, 0, time.UTC)
	for want, c := range map[string]struct {
		version int
		left    time.Duration
		status  runs.Status
	}{
		"":                  {doc.CurrentVersion, time.Minute, runs.Accepted},
		"recorded no SKUs":  {0, time.Minute, runs.Accepted},
		"The brief expired": {doc.CurrentVersion, 0, runs.Accepted},
		"has been applied":  {doc.CurrentVersion, 0, runs.Applied},
	} {
		var said strings.Builder
		var from oneBrief
		var run service.Run
		from.signed.Version, from.signed.ExpiresAt, run.Now, run.Status = c.version, now.Add(c.left), now, c.status
		(&app{&session.Session{Terminal: term.New(nil, nil, &said), Backend: &from}}).warnBeforeOrdering(t.Context(), run)
		if !strings.Contains(said.String(), want) || strings.Count(said.String(), "warning:") != min(1, len(want)) {
			t.Errorf("got %q, want %q", said.String(), want)
		}
	}
}
