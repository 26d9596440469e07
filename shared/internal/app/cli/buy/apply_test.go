package buy_test

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/cli"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
)

const processArgs = "REHEARSAL_TEST_ARGS"

// TestProcess is the command, for tests that need it in a process of its own.
func TestProcess(t *testing.T) {
	if args := os.Getenv(processArgs); args != "" {
		os.Exit(cli.Main(context.Background(), strings.Split(args, "\n"), cli.Env{Stdout: os.Stdout, Stderr: os.Stderr}))
	}
	t.Skip("only other tests start it")
}

// A purchase is an accepted plan whose merchant is a sandbox process behind a proxy.
type purchase struct {
	*apptest.Rig
	run     string
	sandbox atomic.Pointer[url.URL]
}

func (p *purchase) process(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.T.Context(), os.Args[0], "-test.run=^TestProcess$")
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", "REHEARSAL_PAYMENT_TOKEN="+sandbox.Token,
		processArgs+"="+strings.Join(append(args, "--json", "--data", p.Data), "\n"))
	return cmd
}

// answered, if set, sees each reply of the sandbox before the buyer does.
func acceptedPurchase(t *testing.T, answered func(*http.Response) error, sandboxFlags ...string) *purchase {
	p := &purchase{}
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(p.sandbox.Load()); r.Out.Host = r.In.Host },
		ModifyResponse: answered,
		ErrorHandler:   func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	t.Cleanup(proxy.Close)
	p.Rig = apptest.New(t, home.Options{}, "conditions:", "suppliers: {B: {ucp: '"+proxy.URL+"/B'}}\nplans: [B]\nstress: 0\nconditions:")
	box := p.process(append([]string{"sandbox", filepath.Join(p.Dir, "request.yaml"), "--addr", "127.0.0.1:0"}, sandboxFlags...)...)
	stdout, err := box.StdoutPipe()
	p.Must(err)
	p.Must(box.Start())
	t.Cleanup(func() { _ = box.Wait() }) // The test's context has ended it.
	var started struct{ URL string }
	p.Must(json.NewDecoder(bufio.NewReader(stdout)).Decode(&started))
	address, err := url.Parse(started.URL)
	p.Must(err)
	p.sandbox.Store(address)
	p.run = p.Go().ID
	_, err = p.Accept(t.Context(), apptest.Shopper, p.run, "B")
	p.Must(err)
	return p
}

func (p *purchase) applies(status int, outcome string) {
	cmd := p.process("apply", p.run)
	output, _ := cmd.Output()
	var r receipt.Receipts
	if err := json.Unmarshal(output, &r); err != nil || cmd.ProcessState.ExitCode() != status || len(r.Receipts) != 1 || string(r.Receipts[0].Outcome) != outcome {
		p.T.Errorf("%v: %s", cmd.ProcessState, output)
	}
}

func (p *purchase) charged(times int) {
	reply, err := http.Get(p.sandbox.Load().String() + "/ledger")
	p.Must(err)
	defer reply.Body.Close()
	ledger, err := io.ReadAll(reply.Body)
	if p.Must(err); strings.Count(string(ledger), `"supplier"`) != times || strings.Count(string(ledger), `"supplier":"B","amount":17900`) != times {
		p.T.Errorf("the ledger is %s", ledger)
	}
}

// killsAt returns a purchase whose merchant, on first answering at a path, kills the process that is sent on doomed.
func killsAt(t *testing.T, path string) (_ *purchase, doomed chan<- *os.Process) {
	victim := make(chan *os.Process, 1)
	var once sync.Once
	return acceptedPurchase(t, func(r *http.Response) error {
		if strings.HasSuffix(r.Request.URL.Path, path) {
			once.Do(func() { _ = (<-victim).Kill() })
		}
		return nil
	}), victim
}

func TestAProcessThatIsKilledPaysOnce(t *testing.T) {
	t.Parallel()
	for _, at := range []string{"/checkout-sessions", "/complete"} {
		p, doomed := killsAt(t, at)
		cmd := p.process("apply", p.run)
		p.Must(cmd.Start())
		if doomed <- cmd.Process; cmd.Wait() == nil {
			t.Fatal("it was not killed")
		}
		p.applies(0, "applied")
		p.charged(1)
	}
}

// serves starts a server that applies, and returns it with its address.
func (p *purchase) serves() (*exec.Cmd, string) {
	server := p.process("serve", "--apply", "--addr", "127.0.0.1:0")
	server.Env = append(server.Env, "REHEARSAL_FETCH_ALLOW=127.0.0.1")
	stdout, err := server.StdoutPipe()
	p.Must(err)
	p.Must(server.Start())
	p.T.Cleanup(func() { _ = server.Wait() }) // The test's context has ended it.
	var started struct {
		URL string `json:"url"`
	}
	p.Must(json.NewDecoder(stdout).Decode(&started))
	return server, strings.TrimSuffix(started.URL, "/")
}

func TestAKilledPurchaseShowsAtOnceAndAServerCarriesItOn(t *testing.T) {
	t.Parallel()
	p, doomed := killsAt(t, "/complete")
	server, address := p.serves()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address+"/api/runs/"+p.run+"/apply", strings.NewReader("{}"))
	p.Must(err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	p.Must(err)
	if p.Must(response.Body.Close()); response.StatusCode >= http.StatusBadRequest {
		t.Fatalf("applying gave %s", response.Status)
	}
	if doomed <- server.Process; server.Wait() == nil {
		t.Fatal("it was not killed")
	}
	r, err := p.Receipts(t.Context(), apptest.Shopper, p.run)
	if p.Must(err); r.State != receipt.Interrupted || r.Reserved != 17900 {
		t.Fatalf("got %+v", r)
	}

	p.serves()
	for {
		r, err = p.Receipts(t.Context(), apptest.Shopper, p.run)
		if p.Must(err); r.State != receipt.Applying {
			break
		}
		time.Sleep(time.Millisecond)
	}
	if !r.Bought {
		t.Errorf("got %+v", r)
	}
	p.charged(1)
}

func TestApplyingSaysFirstWhatItWillHandOver(t *testing.T) {
	t.Parallel()
	p := acceptedPurchase(t, nil)
	cmd := p.process("apply", p.run)
	cmd.Env = append(cmd.Env, "REHEARSAL_PAYMENT_TOKEN=")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	if cmd.Run() == nil || !strings.Contains(stderr.String(), "Nothing will be paid") || !strings.Contains(stderr.String(), "no payment token") {
		t.Errorf("%v: %s", cmd.ProcessState, &stderr)
	}
	p.charged(0)
}

func TestTwoProcessesAtOncePayOnce(t *testing.T) {
	t.Parallel()
	p := acceptedPurchase(t, nil, "--condition", `{"kind": "lost_reply"}`)
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() { p.applies(0, "applied") })
	}
	both.Wait()
	p.charged(1)
}

func TestAStepThatIsHeldIsAClearNo(t *testing.T) {
	t.Parallel()
	p := acceptedPurchase(t, nil, "--already", `{"kind": "price_rise", "supplier": "b", "to": 209}`)
	p.applies(1, "held")
	p.charged(0)
}

func TestTheSandboxCommandPlaysWhatItIsTold(t *testing.T) {
	t.Parallel()
	p := acceptedPurchase(t, nil, "--play", "mcp", "--play", "ships", "--ucp", "2026-08-25")
	p.applies(1, "handed_over") // The camping example has no full address.
	p.charged(0)
}
