package home

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A process is a home in which every run stalls at its first shard. A small one can be let through.
type process struct {
	*Home
	store.Evidence
	t   *testing.T
	dir string
	// stalled names each run that reaches that shard.
	stalled chan string
	through chan struct{}
}

// started counts the processes of every test.
var started int

func startProcess(t *testing.T, dir string) *process {
	// Each process starts well after the last, so that reading a run may revive it.
	started++
	ahead := time.Duration(started) * 5 * time.Second
	now := func() time.Time { return time.Now().Add(ahead) }
	p := &process{t: t, dir: dir, stalled: make(chan string, 100), through: make(chan struct{})}
	p.Home = buytest.Must(Open(dir, Options{Now: now, Adjust: func(c *service.Config) { p.Evidence, c.Evidence = c.Evidence, p }}))
	t.Cleanup(p.shutDown)
	return p
}

func (p *process) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	r := evidence.Run{Store: p.Evidence, Org: o.Org, ID: path.Base(path.Dir(o.Name))}
	if o.Writer != deploy.PrefixSimulate {
		return p.Evidence.Put(ctx, o, write)
	}
	first := o == r.Object(evidence.Journals(0))
	if first {
		p.stalled <- r.ID
	}
	if shards, _ := r.Shards(ctx); sizeOf(0, len(shards)) != small {
		<-ctx.Done()
		return ctx.Err()
	}
	if first {
		select {
		case <-p.through:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return p.Evidence.Put(ctx, o, write)
}

func (p *process) submit(sub purchases.Submission) string {
	submitted, _, err := p.Rehearse(p.t.Context(), Person(), sub)
	if err != nil {
		p.t.Fatal(err)
	}
	return submitted.ID
}

func (p *process) small() string { return p.submit(purchases.Submission{Example: "camping"}) }

// bigger starts a run whose snapshot is small, and which turns out to have several shards.
func (p *process) bigger() string {
	offers, items := "supplier,item,price,shipping,delivery\n", ""
	for i := range 28 {
		items += fmt.Sprintf("  - {item: part%d, quantity: 1}\n", i)
		offers += fmt.Sprintf("A,part%d,1.00,0,24h\nB,part%d,1.00,0,24h\n", i, i)
	}
	buytest.Must(p.PutCatalog(p.t.Context(), Person(), "parts.csv", []byte(offers), catalogs.Settings{}))
	return p.submit(purchases.Submission{Request: []byte("budget: 90 USD\ndeadline: 2099-01-01\ncatalogs: [parts.csv]\nplans: [A, B]\nstress: 2\nitems:\n" + items)})
}

func (p *process) resume() *process {
	if err := p.Resume(p.t.Context()); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func (p *process) shutDown() {
	if err := p.Close(); err != nil {
		p.t.Error(err)
	}
}

// crash returns a new process on the folder as a kill would have left it: with all that was written, and no lock held.
func (p *process) crash() *process {
	image := p.t.TempDir()
	err := os.CopyFS(image, os.DirFS(p.dir))
	// Shards after the first are still being written, so a temporary file may be renamed under the copy.
	for tries := 0; errors.Is(err, fs.ErrNotExist) && tries < 100; tries++ {
		image = p.t.TempDir()
		err = os.CopyFS(image, os.DirFS(p.dir))
	}
	if err != nil {
		p.t.Fatal(err)
	}
	p.shutDown()
	return startProcess(p.t, image)
}

func (p *process) record(id string) run.Run {
	return buytest.Must(p.workflow.runs.Get(p.t.Context(), Person().Org, id))
}

// expect waits for runs to stall, in any order.
func (p *process) expect(ids ...string) {
	p.t.Helper()
	for range ids {
		if got := <-p.stalled; !slices.Contains(ids, got) {
			p.t.Fatalf("run %s is in flight, and not one of %v", got, ids)
		}
	}
}

// finish lets every small run through, and waits for all the work to end.
func (p *process) finish() {
	close(p.through)
	p.background.all.Wait()
}

func (p *process) waiting() int {
	p.workflow.queue.mu.Lock()
	defer p.workflow.queue.mu.Unlock()
	return len(p.workflow.queue.waiting)
}

func TestARunIsFailedAfterTwoCrashes(t *testing.T) {
	p := startProcess(t, t.TempDir())
	id := p.small()
	p.expect(id)
	p = p.crash().resume()
	p.expect(id)
	p = p.crash()

	// Whichever way comes first, the run is not started a third time.
	for name, touch := range map[string]func(*process){
		"resuming": func(p *process) { p.resume() },
		"reading":  func(p *process) { buytest.Must(p.Run(t.Context(), Person(), id)) },
		"listing":  func(p *process) { buytest.Must(p.Runs(t.Context(), Person(), runs.RunQuery{Limit: 5})) },
	} {
		third := p.crash()
		touch(third)
		third.finish()
		failure := third.record(id).Failure
		if failure == nil || !strings.Contains(failure.Message, "twice") || len(third.stalled) > 0 {
			t.Fatalf("after %s, the failure is %v and %d runs were started", name, failure, len(third.stalled))
		}
		if len(failure.Fixes) != 1 || third.submit(purchases.Submission{Again: id, Take: failure.Fixes[0].ID}) == "" {
			t.Errorf("the fixes are %v", failure.Fixes)
		}
	}
}

func TestShuttingDownIsNoCrash(t *testing.T) {
	p := startProcess(t, t.TempDir())
	id := p.small()
	p.expect(id)
	p = p.crash().resume()
	for range 3 {
		p.expect(id)
		p.shutDown()
		p = startProcess(t, p.dir).resume()
	}
	p.finish()
	if state := p.record(id).State; state != run.Complete {
		t.Errorf("the run is %s", state)
	}
	if locks := buytest.Must(os.ReadDir(p.workflow.locks)); len(locks) > 0 {
		t.Errorf("the locks %v are left", locks)
	}
}

func TestALivingProcessKeepsItsRun(t *testing.T) {
	p := startProcess(t, t.TempDir())
	id := p.small()
	p.expect(id)
	for range 3 {
		other := startProcess(t, p.dir).resume()
		other.finish()
		if state := other.record(id).State; state != run.Running || len(other.stalled) > 0 {
			t.Fatalf("the run is %s, and another process started %d", state, len(other.stalled))
		}
	}
	p.finish()
	if state := p.record(id).State; state != run.Complete {
		t.Errorf("the run is %s", state)
	}
}

func TestARunThatOnlyWaitedIsNotBlamed(t *testing.T) {
	p := startProcess(t, t.TempDir())
	first, second := p.small(), p.small()
	p.expect(first, second)
	p = p.crash().resume()
	p.expect(first)
	p = p.crash().resume()
	p.finish()
	if a, b := p.record(first).State, p.record(second).State; a != run.Failed || b != run.Complete {
		t.Errorf("the run that was in flight twice is %s, and the one that waited is %s", a, b)
	}
}

func TestASmallRunIsNotBlamedForALargeNeighbour(t *testing.T) {
	p := startProcess(t, t.TempDir())
	big := p.bigger()
	p.expect(big)
	little := p.small()
	p.expect(little)

	p = p.crash().resume()
	p.expect(little)
	if p.waiting() != 1 {
		t.Fatal("the larger run does not wait for the small one")
	}
	p.through <- struct{}{}
	p.expect(big)
	p = p.crash().resume()
	if a, b := p.record(big).State, p.record(little).State; a != run.Failed || b != run.Complete {
		t.Errorf("the larger run is %s, and the small one is %s", a, b)
	}
}

func TestASmallRunDoesNotWaitBehindLargerOnes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // Two runs are then as many as may work in any class.
	p := startProcess(t, t.TempDir())
	p.expect(p.bigger(), p.bigger())
	third := p.bigger()
	p.expect(p.small())
	for p.waiting() == 0 { // The third has a small run's place until it has been planned.
		runtime.Gosched()
	}
	if marks := buytest.Must(os.Stat(path.Join(p.workflow.locks, third))).Size(); marks != 0 {
		t.Error("a run that waits for its turn is marked as in flight")
	}
	buytest.Must(p.Cancel(t.Context(), Person(), third))
	for p.waiting() > 0 {
		runtime.Gosched()
	}
}
