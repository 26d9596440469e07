package home_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// cutOff applies a run, and stops at its first request to the merchant.
func (s *shop) cutOff(run string) {
	ctx, interrupt := context.WithCancel(s.T.Context())
	s.before = func(*http.Request) { interrupt() }
	if _, err := s.Apply(ctx, buyer, run, purchases.Application{}); !refusal.Is(err, refusal.Cancelled) || !strings.Contains(err.Error(), "nothing is paid") {
		s.T.Fatalf("it was not cut off: %v", err)
	}
}

// beside opens the shop's data folder again, as another process would.
func (s *shop) beside(applying func(*service.Config)) *home.Home {
	h := buytest.Must(home.Open(s.Data, home.Options{Now: s.clock.Now, Adjust: func(c *service.Config) {
		c.Rules = buytest.Must(policy.Load(teamRules))
		applying(c)
	}}))
	s.T.Cleanup(func() { s.Must(h.Close()) })
	return h
}

func (s *shop) indexOfUnfinished() []store.Record {
	return buytest.Must(s.records.List(s.T.Context(), store.Query{Org: "*", Collection: "unfinished-purchases/1", Limit: 10})).Records
}

// asAServer applies in the caller's goroutine, where a test can cut it off, and counts as a server.
func asAServer(c *service.Config) {
	home.ApplyAtOnce(settings())(c)
	c.Applying.AtTerminal = false
}

func TestAServerLeavesAPurchaseThatWasStoppedAtATerminal(t *testing.T) {
	s, ctx := openShop(t, home.ApplyAtOnce(settings())), t.Context()
	run, launches := s.signed(lead, buyer), 0
	s.cutOff(run)
	server := s.beside(func(c *service.Config) {
		c.Applying.Launch = func(context.Context, string, string) error { launches++; return nil }
	})
	if s.Must(server.ResumePurchases(ctx)); launches != 0 {
		t.Fatal("the server took it up unasked")
	}
	buytest.Must(server.Apply(ctx, buyer, run, purchases.Application{}))
	if s.Must(server.ResumePurchases(ctx)); launches != 2 {
		t.Errorf("applying it on the server and restarting launched %d workers", launches)
	}
}

func TestARestartedServerCarriesOnAtOnce(t *testing.T) {
	for name, indexed := range map[string]bool{"begun by this release": true, "begun by one with no index": false} {
		t.Run(name, func(t *testing.T) {
			s, ctx := openShop(t, asAServer), t.Context()
			s.buys(s.signed(lead, buyer), purchases.Application{}, 1)
			s.Edit("request.yaml", "Family home", "Cabin")
			run := s.signed(lead, buyer)
			s.cutOff(run)
			entries := s.indexOfUnfinished()
			if len(entries) != 1 {
				t.Fatalf("the index is %v", entries)
			}
			if !indexed {
				s.Must(s.records.Commit(ctx, nil, []store.Write{{Record: entries[0], Delete: true}}))
			}

			applying, stop, err := home.ApplyBehind(settings("REHEARSAL_FETCH_ALLOW", "127.0.0.1"))
			s.Must(err)
			server := s.beside(applying)
			defer stop()
			s.Must(server.ResumePurchases(ctx))
			r := buytest.Must(server.Receipts(ctx, member, run))
			for r.State == receipt.Applying {
				time.Sleep(time.Millisecond)
				r = buytest.Must(server.Receipts(ctx, member, run))
			}
			if !r.Bought || len(s.box.Ledger().Payments) != 2 || len(s.indexOfUnfinished()) != 0 {
				t.Errorf("got %+v, the ledger %+v and the index %v", r, s.box.Ledger(), s.indexOfUnfinished())
			}
		})
	}
}

func TestAnotherProcessKnowsAtOnceWhetherAPurchaseIsRunning(t *testing.T) {
	s, ctx := openShop(t, home.ApplyAtOnce(settings())), t.Context()
	run, off := s.signed(lead, buyer), s.beside(func(*service.Config) {})
	s.cutOff(run)
	s.Must(off.ResumePurchases(ctx))
	if r := buytest.Must(off.Receipts(ctx, member, run)); r.State != receipt.Interrupted || !strings.Contains(r.Says, "Apply again") {
		t.Errorf("with no worker: %+v", r)
	}

	s = openShop(t, home.ApplyAtOnce(settings()))
	run, off = s.signed(lead, buyer), s.beside(func(*service.Config) {})
	var once sync.Once
	s.before = func(*http.Request) {
		once.Do(func() {
			if r, err := off.Receipts(ctx, member, run); err != nil || r.State != receipt.Applying {
				t.Errorf("with a worker: %+v, %v", r, err)
			}
		})
	}
	s.buys(run, purchases.Application{}, 1)
	if left := buytest.Must(os.ReadDir(filepath.Join(s.Data, "applying"))); len(left) != 0 {
		t.Errorf("it left %v", left)
	}
}

var errDisk = errors.New("the disk is full")

// A failingDisk fails every write once it is full, and every read too once it is gone.
type failingDisk struct {
	store.Records
	full, gone atomic.Bool
}

func (d *failingDisk) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if d.full.Load() {
		return errDisk
	}
	return d.Records.Commit(ctx, checks, writes)
}

func (d *failingDisk) Get(ctx context.Context, key store.Key) (store.Record, error) {
	if d.gone.Load() {
		return store.Record{}, errDisk
	}
	return d.Records.Get(ctx, key)
}

func (d *failingDisk) List(ctx context.Context, q store.Query) (store.Page, error) {
	if d.gone.Load() {
		return store.Page{}, errDisk
	}
	return d.Records.List(ctx, q)
}

func (d *failingDisk) fail(failing bool) {
	d.full.Store(failing)
	d.gone.Store(failing)
}

func TestAFailureSaysWhatWasPaidThoughTheStoreIsGone(t *testing.T) {
	disk := &failingDisk{}
	s := openShop(t, func(c *service.Config) {
		disk.Records, c.Records = c.Records, disk
		home.ApplyAtOnce(settings())(c)
	})
	run := s.signed(lead, buyer)
	fails := func(says string) {
		t.Helper()
		_, err := s.Apply(t.Context(), buyer, run, purchases.Application{})
		why := refusal.As(err)
		if why == nil || !errors.Is(err, errDisk) || !strings.Contains(why.Message, says) || !strings.Contains(why.Remedy, "Apply again") {
			t.Fatalf("got %v, want %q", err, says)
		}
		if strings.Contains(why.Error(), errDisk.Error()) {
			t.Errorf("a server would tell its callers the cause: %v", why)
		}
		disk.fail(false)
	}
	disk.full.Store(true)
	fails("before it sent anything")

	var once sync.Once
	s.before = func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/complete") {
			once.Do(func() { disk.fail(true) })
		}
	}
	fails("So far €179.00 is paid to B.")
	s.buys(run, purchases.Application{}, 1)
}

func TestAFullDiskDoesNotHideTheReceipts(t *testing.T) {
	disk := &failingDisk{}
	s := openShop(t, func(c *service.Config) {
		disk.Records, c.Records = c.Records, disk
		home.ApplyAtOnce(settings())(c)
		launch := c.Applying.Launch
		c.Applying.Launch = func(ctx context.Context, org, run string) error {
			defer disk.full.Store(true)
			return launch(ctx, org, run)
		}
	})
	run := s.signed(lead, buyer)
	s.buys(run, purchases.Application{}, 1)
	proves(t, s.Home, run, "Everything is bought")
}
