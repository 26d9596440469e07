package cli_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
)

func TestSeatsAreShownWithTheCapThatSetThem(t *testing.T) {
	t.Parallel()
	s := clitest.New(t)
	s.Sees(s.Gives(0, "approvals", demo(s)), "$196.90", "the most that applying it can spend")
}

// demo rehearses the camping trip, and returns its run.
func demo(u *clitest.User) string {
	u.Helper()
	run, _ := u.Rehearse("demo")
	return run
}
