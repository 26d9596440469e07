//go:build unix

package agent

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/gate"
)

func act(t *testing.T, p Program) Claim {
	t.Helper()
	claim, err := p.Run(t.Context(), gate.New(gate.Config{}), func(url string) any { return url })
	if err != nil {
		t.Error(err)
	}
	return claim
}

func TestEveryEndingGivesAClaimOrTrouble(t *testing.T) {
	for command, want := range map[string][2]string{
		`echo '{"status":"done"}'`:            {"done", ""},
		`echo '{"status":"gave_up"}'; exit 1`: {"gave_up", ""},
		`true`:                                {"", "printed no claim"},
		`exit 3`:                              {"", "exit status 3"},
		`kill -9 $$`:                          {"", "killed"},
		`echo '{"status":"success"}'`:         {"success", "no status of"},
		`yes`:                                 {"", "more than 64 MiB"},
	} {
		if got := act(t, Program{Command: command}); got.Status != want[0] || !strings.Contains(got.Trouble, want[1]) || (got.Trouble == "") != (want[1] == "") {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

// The child holds a named pipe open, so the pipe's end is the child's.
func TestChildrenAreStopped(t *testing.T) {
	for _, c := range []struct {
		then, trouble string
		timeout       time.Duration
	}{{"wait", "still running", time.Second}, {"exit", "no claim", time.Minute}} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		reader, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		if err != nil {
			t.Fatal(err)
		}
		claim := act(t, Program{Command: "exec 3>" + quote(pipe) + "; sleep 300 & " + c.then, Timeout: c.timeout})
		_ = reader.SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := io.ReadAll(reader); err != nil || reader.Close() != nil || !strings.Contains(claim.Trouble, c.trouble) {
			t.Errorf("%s: the child lives on, or the claim is wrong: %v, %+v", c.then, err, claim)
		}
	}
}

func TestTheFolderGoesUnlessKept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, keep := range []bool{false, true} {
		claim := act(t, Program{Command: "touch note; pwd >&2", Keep: keep})
		if _, err := os.Stat(filepath.Join(claim.Log, "note")); (err == nil) != keep || (claim.Folder != "") != keep {
			t.Errorf("keep %t: %+v, %v", keep, claim, err)
		}
	}
}

func TestTheClaimIsTheLastObject(t *testing.T) {
	noise := strings.Repeat("x", 3*maxClaim)
	for output, want := range map[string]string{
		"{\"status\":\"gave_up\"}\nthinking {aloud}\n{\n  \"status\": \"done\",\n  \"order\": {\"status\": \"paid\"}\n}\nbye": "done",
		`Result: {"status":"done"}.`:                                "done",
		"{\"log\":\n{\"status\":\"done\"}\n":                        "done",
		`{"status":"done"} {"other":1}`:                             "",
		`{"status":"done"}` + noise:                                 "done",
		noise + `{"status":"done"}`:                                 "done",
		strings.Repeat(`{"a":`, 50_000) + "\n{\"status\":\"done\"}": "done",
	} {
		var f claimFinder
		_, _ = io.CopyBuffer(&f, struct{ io.Reader }{strings.NewReader(output)}, make([]byte, 4096))
		if got := f.claim().Status; got != want {
			t.Errorf("%.60q: got %q", output, got)
		}
	}
}

func TestRelativePathsStillWork(t *testing.T) {
	home := t.TempDir()
	for name, mode := range map[string]os.FileMode{"buyer.sh": 0o700, "my buyer": 0o700, "agent.py": 0o600, "sub/x": 0o700, "true": 0o600} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700)
		if err := os.WriteFile(filepath.Join(home, name), nil, mode); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]string{
		"./buyer.sh": "'~/buyer.sh'", "buyer.sh -v": "'~/buyer.sh' -v", "./my buyer": "'~/my buyer'", `./my\ buyer 1`: "'~/my buyer' 1", "true": "true",
		`A=1 python3 "agent.py" --c=sub/x sub >agent.py`: `A=1 python3 '~/agent.py' --c='~/sub/x' sub >agent.py`,
		"cd sub && ./x agent.py":                         "cd '~/sub' && ./x agent.py",
		`echo '{"status":"done"}' $HOME/agent.py`:        `echo '{"status":"done"}' $HOME/agent.py`,
		"python3 gone.py":                                "There is no agent gone.py.", "A=1 sh sub/gone.sh -v": "There is no agent sub/gone.sh.", "no-such-buyer 1": "There is no agent no-such-buyer.",
		"python3 sub": "python3 '~/sub'", "python3 -m gone": "python3 -m gone", "exit 3": "exit 3", "f() { :; }; f": "f() { :; }; f", "sh <agent.py": "sh <'~/agent.py'",
		"./gone.sh": "There is no agent ./gone.sh. Check the path.", "./agent.py": "The agent ./agent.py cannot be run.",
	} {
		got, err := Resolve(command, home)
		if got = strings.ReplaceAll(got, home, "~"); err != nil && !strings.HasPrefix(err.Error(), want) || err == nil && got != want {
			t.Errorf("%s: got %s, %v", command, got, err)
		}
	}
}
