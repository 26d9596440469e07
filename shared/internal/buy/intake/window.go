package intake

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// WindowField is the field of a problem with [Input.Within].
const WindowField = "within"

// postpone moves a request's order time to the end of the window for approval.
// Its deadline has been read by then, so "friday" stays the Friday that was meant.
func postpone(name string, r *doc.Request, in Input) []refusal.Problem {
	if in.Within <= 0 || r.OrderAt == 0 || r.Deadline == 0 {
		return nil
	}
	end, window := calendar.InstantOf(in.Now.Add(in.Within)), calendar.Span(int64(in.Within/time.Second))
	problem := refusal.Problem{Place: refusal.Place{File: name, Field: WindowField}, Remedy: "Give approvers less time."}
	switch {
	case in.MaxValidFor > 0 && in.Within > in.MaxValidFor:
		problem.Message = "Approvers would have " + window + ", and a report here may last " + calendar.Span(int64(in.MaxValidFor/time.Second)) + "."
	case end >= r.Deadline:
		problem.Message = "Approvers would have " + window + ", which runs past the deadline."
	default:
		r.OrderAt, r.OrderNow, r.ValidFor = max(r.OrderAt, end), false, int64(in.Within/time.Second)
		return nil
	}
	return []refusal.Problem{problem}
}
