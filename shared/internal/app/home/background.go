package home

import (
	"context"
	"log/slog"
	"sync"
)

// background runs named pieces of work, each at most once at a time.
type background struct {
	mu     sync.Mutex
	active map[string]context.CancelFunc
	closed bool
	all    sync.WaitGroup
}

func newBackground() *background { return &background{active: map[string]context.CancelFunc{}} }

// start begins work unless some of that name is under way. It outlives ctx.
func (b *background) start(ctx context.Context, name string, work func(context.Context)) (started bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.active[name] != nil || b.closed {
		return false
	}
	ctx, b.active[name] = context.WithCancel(context.WithoutCancel(ctx))
	b.all.Go(func() {
		work(ctx)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.active[name]()
		delete(b.active, name)
	})
	return true
}

func (b *background) has(name string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.active[name] != nil
}

func (b *background) stop(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if cancel := b.active[name]; cancel != nil {
		cancel()
	}
}

func (b *background) close() {
	b.mu.Lock()
	b.closed = true
	for _, cancel := range b.active {
		cancel()
	}
	b.mu.Unlock()
	b.all.Wait()
}

// workers carries out jobs in this process.
type workers struct {
	home *Home
	log  *slog.Logger
}

func (w *workers) Launch(ctx context.Context, org, job string) error {
	w.home.background.start(ctx, "job "+org+"/"+job, func(ctx context.Context) {
		if err := w.home.Work(ctx, org, job); err != nil && ctx.Err() == nil {
			w.log.ErrorContext(ctx, "could not record a job", "org", org, "job", job, "error", err)
		}
	})
	return nil
}

func (w *workers) Lost(org, job string) bool { return !w.home.background.has("job " + org + "/" + job) }
