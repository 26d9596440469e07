package session

import (
	"context"
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/core/pause"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Await returns a run once it has ended. After a second it shows progress:
// one line that is redrawn on a terminal, and a new line every two seconds elsewhere.
func (s *Session) Await(ctx context.Context, run service.Run) (service.Run, error) {
	if run.Status != runs.Running {
		return run, nil
	}
	next, drawn := time.Now().Add(time.Second), false
	err := pause.Poll(ctx, time.Millisecond, 250*time.Millisecond, func() (done bool, err error) {
		run, err = s.Backend.Run(ctx, s.Who, run.ID)
		switch {
		case err != nil || run.Status != runs.Running:
			return true, err
		case run.Progress == nil || time.Now().Before(next):
		case term.IsTerminal(s.Stderr):
			drawn = true
			fmt.Fprintf(s.Stderr, "\r\x1b[K%s…", progress(run))
		default:
			next = time.Now().Add(2 * time.Second)
			s.Err.Line("%s…", progress(run))
		}
		return false, nil
	})
	if drawn {
		fmt.Fprint(s.Stderr, "\r\x1b[K")
	}
	return run, err
}

func progress(run service.Run) string {
	switch run.Progress.Stage {
	case "planning":
		return "Planning"
	case "reporting":
		return "Writing the report"
	}
	return "Verified " + words.Number(run.Progress.Verified) + " of " + words.Count(run.Progress.Cells, "world")
}
