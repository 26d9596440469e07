package cli

import (
	"errors"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestEveryFailureToApplySaysWhatIsPaidAndHowToCarryOn(t *testing.T) {
	full, lost := errors.New("the disk is full"), refusal.New(refusal.Unavailable, "The server cannot be reached.")
	last := &receipt.Receipts{Says: "So far $5.00 is paid to A."}
	for _, c := range []struct {
		last *receipt.Receipts
		err  error
		says string
	}{
		{nil, &service.ApplyError{Why: refusal.New(refusal.Internal, "%s", last.Says), Cause: full}, "$5.00 is paid to A. The cause: the disk is full."},
		{last, lost, "reached. The last word was: So far $5.00"},
		{last, full, "full. The last word was: So far $5.00"},
		{nil, lost, "Orders may have been paid."},
	} {
		got := new(app).applyFailure(t.Context(), "RUN", c.last, c.err).Error()
		if !strings.Contains(got, c.says) || !strings.HasSuffix(got, "apply RUN") {
			t.Errorf("got %q, want %q", got, c.says)
		}
	}
	if got := new(app).applyFailure(t.Context(), "RUN", nil, refusal.New(refusal.Expired, "It expired.")); got.Error() != "It expired." {
		t.Errorf("a refusal to begin became %q", got)
	}
}
