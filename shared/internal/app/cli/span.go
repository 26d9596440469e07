package cli

import (
	"fmt"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

// A span is a flag that takes a length of time, written as in a request.
type span time.Duration

func (s *span) Set(text string) error {
	d, fault := value.Duration(text)
	if fault != nil {
		return fmt.Errorf("it %s. %s", fault.Cause, fault.Remedy)
	}
	*s = span(d)
	return nil
}

// String gives "0" for no time, which help then leaves out.
func (s *span) String() string {
	if *s == 0 {
		return "0"
	}
	return calendar.Span(int64(time.Duration(*s) / time.Second))
}

func (*span) Type() string { return "time" }
