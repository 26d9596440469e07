// Package session holds what commands share: the global flags, the backend, and the printing of a run's state.
package session

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/remote"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Session is one invocation of the rehearsal command.
type Session struct {
	*term.Terminal
	Data         string
	Local        bool
	Getenv       func(string) string
	ConnectModel model.Connector

	// Backend and Who, its user, are set once a backend has been opened. So is Server, if the backend is a server.
	Backend Backend
	Who     auth.Principal
	Server  *remote.Client
}

// These errors only set the exit status. The command that returns one has printed its answer already.
var (
	ErrNo       = errors.New("no")
	ErrReported = errors.New("bad input")
)

// Answer prints a result like [term.Terminal.Print], and then returns [ErrNo] unless yes is true.
func (s *Session) Answer(yes bool, v any, text func()) error {
	if err := s.Print(v, text); err != nil || yes {
		return err
	}
	return ErrNo
}

// DataDir returns the data folder, which may not exist yet.
func (s *Session) DataDir() (string, error) {
	if s.Data != "" {
		return s.Data, nil
	}
	return home.DefaultDir()
}

// Command is [term.Command] with this invocation's --data and --local, so that the command finds the same runs.
func (s *Session) Command(start string, args ...string) string {
	if s.Data != "" {
		start += " --data " + term.Quote(s.Data)
	}
	if s.Local {
		start += " --local"
	}
	return term.Command(start, args...)
}

// WithDataFlag adds --data to the recover command that ends a [refusal.DataLost]. It returns any other error as it is.
func (s *Session) WithDataFlag(err error) error {
	why := refusal.As(err)
	if why == nil || why.Code != refusal.DataLost || s.Data == "" || s.Server != nil {
		return err
	}
	return new(*why).Then("%s --data %s", why.Remedy, term.Quote(s.Data))
}

// ReadRequest reads a request's file, or standard input if the path is "-".
func (s *Session) ReadRequest(path string) (sub purchases.Submission, err error) {
	if sub.Name = path; path == "-" {
		sub.Name = "standard input"
		sub.Request, err = io.ReadAll(io.LimitReader(s.Stdin, intake.MaxFileBytes+1))
	} else {
		sub.Request, _, err = catalogs.ReadFile(path, path)
	}
	if err == nil {
		sub.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	return sub, err
}

// DescribeBill says what some calls to a model used and cost.
func DescribeBill(b usage.Bill) string {
	return words.Count(b.Calls, "call") + ", " + words.Count(b.Tokens.Total(), "token") + ", " + b.Charged.String()
}

// A Duration is a flag that takes a length of time, written as in a request.
type Duration time.Duration

// Set parses the flag's value.
func (d *Duration) Set(text string) error {
	parsed, fault := value.Duration(text)
	if fault != nil {
		return fmt.Errorf("it %s. %s", fault.Cause, fault.Remedy)
	}
	*d = Duration(parsed)
	return nil
}

// String gives "0" for no time, which help then leaves out.
func (d *Duration) String() string {
	if *d == 0 {
		return "0"
	}
	return calendar.Span(int64(time.Duration(*d) / time.Second))
}

// Type names the value in help.
func (*Duration) Type() string { return "time" }

// ForJSON puts all of a refusal in its message, so that a script which shows only that still shows everything.
func ForJSON(why *refusal.Error) refusal.Error {
	whole := *why
	whole.Message = why.Error()
	return whole
}
