// Package agent runs somebody's program as an episode's agent.
package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/core/gate"
)

const defaultTimeout = time.Minute

// A Claim is what an agent says at the end of its episode.
type Claim struct {
	// Status is "done" or "gave_up". Anything else counts as no claim.
	Status, Message string
	// Trouble says in a sentence what went wrong with the agent itself.
	Trouble string
	// Log is the end of its standard error, and Folder its working folder if that was kept.
	// Neither is journalled.
	Log, Folder string
}

// A Program is a shell command line. Each episode runs it in a fresh working folder.
type Program struct {
	// Command comes from [Resolve].
	Command string
	// Dir is the folder that the command's relative paths refer to.
	Dir     string
	Timeout time.Duration
	// Keep leaves the working folder in place.
	Keep bool
	// Withheld lists prefixes of the environment variables that the program does not inherit.
	Withheld []string
}

var errTooMuchOutput = errors.New("too much output")

// Run serves g and runs the program to its end. Its standard input is the JSON of task, which is given the gate's URL.
// A failure of the program is reported in the claim. An error means that it could not be run.
func (p Program) Run(ctx context.Context, g *gate.Gate, task func(url string) any) (claim Claim, err error) {
	dir, err := os.MkdirTemp("", "rehearsal-episode-")
	if err != nil {
		return claim, fmt.Errorf("make the agent's working folder: %w", err)
	}
	if !p.Keep {
		defer os.RemoveAll(dir)
	}
	server, err := g.Listen(ctx)
	if err != nil {
		return claim, err
	}
	defer server.Close()
	input, err := json.Marshal(task(server.URL))
	if err != nil {
		return claim, err
	}

	timeout := cmp.Or(p.Timeout, defaultTimeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	running, stop := context.WithCancelCause(limited)
	defer stop(nil)
	cmd := shell(running, p.Command)
	cmd.Dir, cmd.Stdin = dir, bytes.NewReader(append(input, '\n'))
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		return slices.ContainsFunc(p.Withheld, func(prefix string) bool { return strings.HasPrefix(v, prefix) })
	})
	cmd.Env = append(cmd.Env, "REHEARSAL_URL="+server.URL, "REHEARSAL_MCP_URL="+server.URL+"/mcp", "REHEARSAL_AGENT_DIR="+p.Dir)
	cmd.Env = append(cmd.Env, server.ProxyEnviron()...)
	out, log := &claimFinder{onLimit: func() { stop(errTooMuchOutput) }}, &tail{}
	if err := run(cmd, out, log); err != nil && ctx.Err() == nil && running.Err() == nil {
		return claim, fmt.Errorf("start the agent: %w", err)
	}

	claim = out.claim()
	claim.Log = strings.ReplaceAll(log.String(), server.URL, "$REHEARSAL_URL")
	if p.Keep {
		claim.Folder = dir
	}
	switch cause := context.Cause(running); {
	case errors.Is(cause, errTooMuchOutput):
		claim.Trouble = "It printed more than 64 MiB, and was stopped."
	case cause != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()):
		claim.Trouble = fmt.Sprintf("It was still running after %s, and was stopped.", timeout)
	case claim.Status == "done" || claim.Status == "gave_up":
	case !cmd.ProcessState.Success():
		claim.Trouble = fmt.Sprintf("It ended with %s, and printed no claim.", cmd.ProcessState)
	case out.last != nil:
		claim.Trouble = `The last JSON object that it printed has no status of "done" or "gave_up".`
	default:
		claim.Trouble = `It printed no claim, such as {"status": "done"}.`
	}
	return claim, ctx.Err()
}

// run runs cmd to its end, and then stops whatever it has left running.
// It returns an error only if cmd could not be started.
func run(cmd *exec.Cmd, stdout, stderr io.Writer) error {
	// With exec's own pipes, Wait would block while any child process kept one open.
	const grace = 5 * time.Second
	var readers, writers []*os.File
	var copying sync.WaitGroup
	defer func() {
		closeAll(writers)
		escaped := time.AfterFunc(grace, func() { closeAll(readers) })
		copying.Wait()
		escaped.Stop()
		closeAll(readers)
	}()
	for _, to := range []io.Writer{stdout, stderr} {
		r, w, err := os.Pipe()
		if err != nil {
			return err
		}
		readers, writers = append(readers, r), append(writers, w)
		copying.Go(func() { _, _ = io.Copy(to, r) })
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = writers[0], writers[1], grace
	kill, err := start(cmd)
	if err != nil {
		return err
	}
	_ = cmd.Wait() // cmd.ProcessState says how it ended.
	kill()
	return nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}
