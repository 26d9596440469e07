package home

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// errHeld means that somebody has a run's lock already, in this process or another.
var errHeld = errors.New("the run is locked")

const lockSuffix = ".lock"

// A runLock is one process's hold on an unfinished run: the locked file RUN.lock in the folder "running".
//
// The file RUN beside it counts crashes. It gains a byte when work begins, and loses
// that byte when work pauses or stops in good order. Whoever next gets the lock
// therefore finds one byte for each process that died with the run in flight.
// Nothing is synced, since a process that dies loses none of its writes.
type runLock struct {
	crashes int64
	held    *flock.Flock

	mu   sync.Mutex
	file *os.File
}

// lockRun takes a run's lock, or returns [errHeld].
func lockRun(dir, run string) (*runLock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	held := flock.New(filepath.Join(dir, run+lockSuffix))
	if locked, err := held.TryLock(); !locked {
		return nil, cmp.Or(err, errHeld)
	}
	file, err := os.OpenFile(filepath.Join(dir, run), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, errors.Join(err, held.Close())
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close(), held.Close())
	}
	return &runLock{crashes: info.Size(), held: held, file: file}, nil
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

// pause clears that mark. If it cannot, the run is charged with a crash, which errs on the safe side.
func (l *runLock) pause() {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.file.Truncate(l.crashes)
}

func (l *runLock) release() {
	l.pause()
	_ = l.file.Close()
	_ = l.held.Close()
}

// forgetRun removes the lock of a run that has ended. One that is left behind is harmless.
func forgetRun(dir, run string) {
	_ = os.Remove(filepath.Join(dir, run+lockSuffix))
	_ = os.Remove(filepath.Join(dir, run))
}
