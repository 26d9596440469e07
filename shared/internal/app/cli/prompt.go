package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
)

// canAsk reports whether a person is at the terminal to answer questions.
func (a *app) canAsk() bool {
	if a.json {
		return false
	}
	keyboard, isFile := a.Stdin.(*os.File)
	return a.Interactive || isFile && term.IsTerminal(keyboard.Fd()) && isTerminal(a.Stderr)
}

// errUnanswered means that the input ended, as with Ctrl-D, where an answer was expected.
var errUnanswered = errors.New("the input ended before an answer")

// prompt shows a question on standard error, and returns the line that is typed in answer.
func (a *app) prompt(ctx context.Context, format string, args ...any) (string, error) {
	if a.keyboard == nil {
		a.keyboard = bufio.NewReader(a.Stdin)
	}
	fmt.Fprint(a.Stderr, inert(fmt.Sprintf(format, args...))+" ")
	type typed struct {
		line string
		err  error
	}
	// Reading a terminal cannot be interrupted, so Ctrl-C is awaited beside it.
	answer := make(chan typed, 1)
	go func() {
		line, err := a.keyboard.ReadString('\n')
		answer <- typed{line, err}
	}()
	select {
	case <-ctx.Done():
		fmt.Fprintln(a.Stderr)
		return "", ctx.Err()
	case t := <-answer:
		if errors.Is(t.err, io.EOF) && t.line == "" {
			fmt.Fprintln(a.Stderr)
			return "", errUnanswered
		}
		return strings.TrimSpace(t.line), nil
	}
}
