// Package term prints what commands have to say, as text or as JSON, and asks the user questions.
package term

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Terminal is a command's standard streams, whether or not a person is at them.
type Terminal struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Out, Err       *Printer
	// JSON is the --json flag. With it, Stdout gets one JSON document and nothing else.
	JSON bool
	// Interactive allows questions even if Stdin is not a terminal.
	Interactive bool

	answers *bufio.Reader
}

// New returns a Terminal on the given streams.
func New(stdin io.Reader, stdout, stderr io.Writer) *Terminal {
	return &Terminal{Stdin: stdin, Stdout: stdout, Stderr: stderr, Out: newPrinter(stdout), Err: newPrinter(stderr), answers: bufio.NewReader(stdin)}
}

// IsTerminal reports whether a stream is a terminal, and not a pipe or a file.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}

// Print prints a command's result: v under --json, and otherwise whatever text prints on Out.
func (t *Terminal) Print(v any, text func()) error {
	if t.JSON {
		return t.PrintJSON(v)
	}
	text()
	return t.Out.err
}

// PrintJSON writes v as one line. A jsontext.Value keeps its bytes.
func (t *Terminal) PrintJSON(v any) (err error) {
	data, stored := v.(jsontext.Value)
	if !stored {
		if data, err = json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(t.Stdout, "%s\n", []byte(data))
	return err
}

// Aside returns the printer for text that accompanies a result: Out, or Err under --json.
func (t *Terminal) Aside() *Printer {
	if t.JSON {
		return t.Err
	}
	return t.Out
}

// Warn prints a warning on standard error.
func (t *Terminal) Warn(format string, args ...any) { t.Err.Line("warning: "+format, args...) }

// CanAsk reports whether a person is there to answer questions.
func (t *Terminal) CanAsk() bool {
	return !t.JSON && (t.Interactive || IsTerminal(t.Stdin) && IsTerminal(t.Stderr))
}

// ErrUnanswered means that the input ended, as with Ctrl-D, where an answer was expected.
var ErrUnanswered = errors.New("the input ended before an answer")

// Ask shows a question on standard error, and returns the line that is typed in answer.
func (t *Terminal) Ask(ctx context.Context, format string, args ...any) (string, error) {
	fmt.Fprint(t.Stderr, Escape(fmt.Sprintf(format, args...))+" ")
	answer, err := t.ReadLine(ctx)
	if err != nil {
		fmt.Fprintln(t.Stderr)
	}
	return answer, err
}

// ReadLine returns the next line of standard input, without the space around it.
func (t *Terminal) ReadLine(ctx context.Context) (string, error) {
	// A read from a terminal cannot be interrupted, so it runs in a goroutine that Ctrl-C abandons.
	var line string
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = t.answers.ReadString('\n')
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-read:
		if errors.Is(err, io.EOF) && line == "" {
			return "", ErrUnanswered
		}
		return strings.TrimSpace(line), nil
	}
}
