package home

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/rehearsal/rehearsal/shared/internal/core/store/filelock"
)

// A runLock is one process's hold on an unfinished run: a locked file in the
// folder "running", named for the run.
//
// The file also counts crashes. It gains a byte when work begins, and loses that
// byte when work pauses or stops in good order. Whoever next gets the lock
// therefore finds one byte for each process that died with the run in flight.
// Nothing is synced, since a process that dies loses none of its writes.
type runLock struct {
	crashes int64

	mu   sync.Mutex
	file *os.File
}

// lockRun takes a run's lock, or returns [filelock.ErrHeld].
func lockRun(dir, run string) (*runLock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := filelock.Open(filepath.Join(dir, run))
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &runLock{crashes: info.Size(), file: file}, nil
}

// begin marks the run as in flight, unless ctx has ended.
func (l *runLock) begin(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return l.file.Truncate(l.crashes + 1)
}

// pause takes that mark back. If it cannot, the run is charged with a crash, which errs on the safe side.
func (l *runLock) pause() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Truncate(l.crashes)
}

// release lets another process take the run.
func (l *runLock) release() {
	l.pause()
	_ = l.file.Close()
}

// forgetRun removes the lock of a run that has ended. One that is left behind is harmless.
func forgetRun(dir, run string) { _ = os.Remove(filepath.Join(dir, run)) }
