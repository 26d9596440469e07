package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// presence is a folder with a file for each purchase that a process is working on. The system
// unlocks a file when its process ends, however it ends, so a crash shows at once.
//
// It only tells people what is going on. The journal is what keeps two workers from paying twice.
type presence string

func (p presence) path(org, run string) string {
	return filepath.Join(string(p), string(canon.Sum([]byte(org+"/"+run))))
}

// Hold implements [purchases.Presence]. The lock is shared, since several workers may be at one purchase.
// Work goes on even if the file cannot be made, as on a full disk.
func (p presence) Hold(org, run string) (release func()) {
	for {
		lock := flock.New(p.path(org, run))
		if os.MkdirAll(string(p), 0o700) != nil || lock.RLock() != nil {
			return func() {}
		}
		if !removed(lock) {
			return func() {
				_ = lock.Close()
				p.Idle(org, run) // This removes the file if nobody else holds it.
			}
		}
		// Its last holder removed the file before it was locked, so a new one is needed.
		_ = lock.Close()
	}
}

// Idle implements [purchases.Presence]. It removes a file that nobody holds, so that later
// callers need no lock, and cannot take each other for a worker. Windows keeps the empty file.
func (p presence) Idle(org, run string) bool {
	lock := flock.New(p.path(org, run), flock.SetFlag(os.O_RDWR))
	defer lock.Close()
	locked, err := lock.TryLock()
	if !locked || removed(lock) {
		return errors.Is(err, fs.ErrNotExist)
	}
	_ = os.Remove(lock.Path())
	return true
}

// removed reports whether a lock's path no longer names the file that is locked.
func removed(lock *flock.Flock) bool {
	named, err := os.Stat(lock.Path())
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	locked, err := lock.Stat()
	return err == nil && !os.SameFile(locked, named)
}
