package sequence

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

var errDead = errors.New("the process is dead")

// worker returns a Launch whose worker has finished or crashed by the time that it returns.
func (w *team) worker(c *service.Config) func(ctx context.Context, org, id string) error {
	return func(ctx context.Context, org, id string) error {
		r := w.run(id)
		if r.shops == nil {
			r.shops = w.openShops(ctx, r)
		}
		ctx, kill := context.WithCancel(ctx)
		defer kill()
		p := &process{Records: c.Records, shops: r.shops, kill: kill, fuse: -1}
		if !w.calm && w.chance(3) {
			p.fuse = w.random.IntN(45)
		}
		wallet, err := ucp.ParseWallet("The test's token", `{"default": "`+sandbox.Token+`"}`)
		w.must(err)
		worker := &apply.Worker{
			Store:  apply.Store{Records: p, Evidence: c.Evidence, Now: c.Now},
			Wallet: func(context.Context) (ucp.Wallet, error) { return wallet, nil }, Transport: p,
		}
		if err := worker.Work(ctx, org, id); !p.dead {
			w.must(err)
		}
		r.begun, r.crashed = true, time.Time{}
		if p.dead {
			w.Log("the worker crashes")
			r.crashed = time.Now()
		}
		return nil
	}
}

// A process is a worker's way to the records and the merchants. It dies when its fuse has burnt down.
type process struct {
	store.Records
	shops *shops
	kill  func()
	// fuse counts the writes and requests that it has left, and is negative if it never dies.
	fuse int
	dead bool
}

func (p *process) alive() bool {
	if p.fuse == 0 {
		p.dead = true
		p.kill()
	}
	p.fuse--
	return !p.dead
}

func (p *process) Commit(ctx context.Context, checks []store.Check, writes []store.Write) error {
	if !p.alive() {
		return errDead
	}
	return p.Records.Commit(ctx, checks, writes)
}

func (p *process) RoundTrip(r *http.Request) (*http.Response, error) {
	if !p.alive() {
		return nil, errDead
	}
	return p.shops.RoundTrip(r)
}

// shops are the merchants as one purchase finds them.
type shops struct {
	*sandbox.Sandbox
	// silent is a supplier that answers nothing from its first payment on, and keeps says whether it takes that one.
	silent      string
	keeps, gone bool
}

func (s *shops) RoundTrip(r *http.Request) (*http.Response, error) {
	if s.silent == "" || !strings.HasPrefix(r.URL.Path, "/"+s.silent+"/") || !s.gone && !strings.HasSuffix(r.URL.Path, "/complete") {
		return s.Sandbox.RoundTrip(r)
	}
	if !s.gone && s.keeps {
		if reply, err := s.Sandbox.RoundTrip(r); err == nil {
			reply.Body.Close()
		}
	}
	s.gone = true
	return nil, errors.New("the merchant does not answer")
}

func (w *team) openShops(ctx context.Context, r *run) *shops {
	stored, err := w.home.Snapshot(ctx, principal(buyer), r.id)
	w.must(err)
	snapshot, err := doc.ReadSnapshot(stored)
	w.must(err)
	s := &shops{keeps: w.chance(2)}
	var conditions []string
	badDay := w.chance(4)
	for _, o := range offers {
		if w.calm || snapshot.Source.Supplier(o.supplier) == nil || !slices.Contains(r.items, o.item) || !badDay && !w.chance(3) {
			continue
		}
		kinds := []string{"price_rise", "price_rise", "lost_reply", "silence", "silence"}
		if o.fickle {
			kinds = append(kinds, "stock_out", "payment_declined")
		}
		if badDay {
			kinds = []string{"price_rise"}
		}
		if kind := pick(w, kinds...); kind == "silence" {
			s.silent = o.supplier
		} else {
			conditions = append(conditions, fmt.Sprintf(`{"kind": %q, "supplier": %q}`, kind, o.supplier))
		}
	}
	var options sandbox.Options
	for _, condition := range conditions {
		var one sandbox.Options
		// A condition is refused if its supplier has nothing left to sell.
		if one.SetConditions(snapshot, []string{condition}, nil) == nil {
			options.Disruptions = append(options.Disruptions, one.Disruptions...)
		}
	}
	w.Logf("the shops have %s, and %q falls silent", conditions, s.silent)
	s.Sandbox = sandbox.New(snapshot, options)
	return s
}
