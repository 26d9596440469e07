//go:build unix

package home

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// hold opens a file with a shared lock, since several workers may be at one purchase.
func hold(path string) (*os.File, error) {
	for {
		file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
		if err != nil {
			return nil, err
		}
		if err := lock(file, unix.LOCK_SH); err != nil {
			// The file stays, and unheld cannot lock it either, so it does not take the purchase for idle.
			return nil, errors.Join(err, file.Close())
		}
		if !removed(file) {
			return file, nil
		}
		// Its last holder removed it between the opening and the lock.
		if err := file.Close(); err != nil {
			return nil, err
		}
	}
}

func removed(file *os.File) bool {
	named, err := os.Stat(file.Name())
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	opened, err := file.Stat()
	return err == nil && !os.SameFile(opened, named)
}

// letGo closes a held file, and removes it if nobody else holds it. A file that stays behind is harmless.
func letGo(file *os.File) {
	if lock(file, unix.LOCK_EX|unix.LOCK_NB) == nil && !removed(file) {
		_ = os.Remove(file.Name())
	}
	_ = file.Close()
}

// unheld reports whether it is certain that nobody holds a file.
func unheld(path string) bool {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	if lock(file, unix.LOCK_EX|unix.LOCK_NB) != nil || removed(file) {
		return false
	}
	// A crash left it. Without it, two who look at once cannot take each other for a worker.
	_ = os.Remove(path)
	return true
}

func lock(file *os.File, how int) error {
	for {
		if err := unix.Flock(int(file.Fd()), how); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
