// Package clitest runs the rehearsal command inside a test, as a user would.
package clitest

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
)

// A User has a folder of files, a data folder and environment variables of its own, so tests can run in parallel.
type User struct {
	*testing.T
	Dir, Data string
	Env       map[string]string
	// Stderr is what the last command printed on standard error.
	Stderr string

	loggedIn bool
}

// New returns a user with some files, each given as a name and a text.
func New(t *testing.T, files ...string) *User {
	u := &User{T: t, Dir: t.TempDir(), Data: filepath.Join(t.TempDir(), "data"), Env: map[string]string{}}
	for file := range slices.Chunk(files, 2) {
		u.Save(file[0], file[1])
	}
	return u
}

// Path returns the path of one of the user's files.
func (u *User) Path(name string) string { return filepath.Join(u.Dir, name) }

// Save writes one of the user's files, and returns its path.
func (u *User) Save(name, text string) string { return u.SaveIn(u.Dir, name, text) }

// SaveIn is Save in another folder.
func (u *User) SaveIn(dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
	return path
}

// Camping returns a file of the camping example.
func Camping(name string) string { return string(buytest.Must(example.Read("camping", name))) }

// Main runs a command, and returns its exit status. With keys to type, the command may ask questions.
func (u *User) Main(keys string, stdout, stderr io.Writer, args ...string) int {
	return cli.Main(u.Context(), append([]string{"--data", u.Data}, args...), cli.Env{
		Stdin: strings.NewReader(keys), Stdout: stdout, Stderr: stderr, Interactive: keys != "",
		Getenv: func(name string) string { return u.Env[name] },
	})
}

// Types runs a command at a terminal, types keys in answer to its questions, and checks its exit status.
func (u *User) Types(keys string, status int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out strings.Builder
	errs := browser{T: u.T}
	if got := u.Main(keys, &out, &errs, args...); got != status {
		u.Fatalf("%q exits %d, want %d:\n%s%s", args, got, status, &out, &errs.text)
	}
	u.Stderr = errs.text.String()
	return out.String(), u.Stderr
}

// Gives runs a command with no terminal, checks its exit status, and returns all that it prints.
func (u *User) Gives(status int, args ...string) string {
	u.Helper()
	stdout, stderr := u.Types("", status, args...)
	return stdout + stderr
}

// Expect is Gives, but also requires some text, and returns only standard output.
func (u *User) Expect(status int, text string, args ...string) string {
	u.Helper()
	stdout, stderr := u.Types("", status, args...)
	if !strings.Contains(stdout+stderr, text) {
		u.Fatalf("%q does not print %q:\n%.2000s", args, text, stdout+stderr)
	}
	return stdout
}

// Decodes runs a command with --json, and decodes its output.
func (u *User) Decodes(into any, status int, args ...string) {
	u.Helper()
	out := u.Expect(status, "", append(args, "--json")...)
	if err := json.Unmarshal([]byte(out), into); err != nil {
		u.Fatalf("%q prints %s: %v", args, out, err)
	}
}

// Rehearse runs a command that prints a report, and returns the run and its recommended plan.
func (u *User) Rehearse(args ...string) (run, plan string) {
	u.Helper()
	var r doc.Report
	u.Decodes(&r, 0, args...)
	if u.loggedIn {
		u.Sees(u.Stderr, "Using http://127.0.0.1")
	}
	return r.Run, *r.Recommended
}

// Costs is Rehearse, but checks what the recommended plan costs.
func (u *User) Costs(want int64, args ...string) (run string) {
	u.Helper()
	var r doc.Report
	u.Decodes(&r, 0, args...)
	if got := r.Plan(*r.Recommended).Quoted; int64(got) != want {
		u.Errorf("%q costs %d, want %d", args, got, want)
	}
	return r.Run
}

// Sees checks that a text has each of some parts, however its columns are padded.
func (u *User) Sees(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			u.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// Start runs serve or sandbox on a new data folder, with the user's variables, until the test ends. It returns the address.
func (u *User) Start(command string, flags ...string) string {
	u.Helper()
	server := &User{T: u.T, Data: u.TempDir(), Env: maps.Clone(u.Env)}
	r, w := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		defer w.Close()
		server.Main("", w, io.Discard, append([]string{command, "--json", "--addr", "127.0.0.1:0"}, flags...)...)
	})
	u.Cleanup(running.Wait) // The test's context has ended by then.
	line, _ := bufio.NewReader(r).ReadString('\n')
	var started map[string]any
	if err := json.Unmarshal([]byte(line), &started); err != nil || started["url"] == nil {
		u.Fatalf("%s printed %q", command, line)
	}
	return fmt.Sprint(started["url"])
}

// LogIn starts a server with some flags, logs in to it, and returns its address.
func (u *User) LogIn(flags ...string) string {
	u.Helper()
	server := u.Start("serve", flags...)
	u.Expect(0, "Commands use that server", "login", "--no-browser", server)
	u.loggedIn = true
	return server
}

// SignIn is LogIn at a server that has people sign in, as shopper@example.com. It returns the user.
func (u *User) SignIn() *User {
	u.Helper()
	u.LogIn("--oidc-issuer", authtest.New(u.T).URL, "--oidc-client-id", authtest.ClientID)
	return u
}

// HereAndOnAServer runs a test with a data folder alone, and again signed in to a server.
func HereAndOnAServer(t *testing.T, test func(u *User, remote bool)) {
	t.Run("here", func(t *testing.T) { test(New(t), false) })
	t.Run("on a server", func(t *testing.T) { test(New(t).SignIn(), true) })
}

// A browser is a standard error that visits any sign-in address that is printed on it.
type browser struct {
	*testing.T
	text strings.Builder
}

var signInAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+/authorize\S+`)

func (b *browser) Write(p []byte) (int, error) {
	if address := string(signInAddress.Find(p)); address != "" {
		// The first visit answers some other login, which must not end this one.
		for _, address := range []string{strings.Replace(address, "state=", "state=other", 1), address} {
			response, err := http.Get(address)
			if err != nil {
				b.Fatal(err)
			}
			response.Body.Close()
		}
	}
	return b.text.Write(p)
}
