//go:build !unix

package home

import (
	"errors"
	"io/fs"
	"os"
)

// hold opens a file. Windows does not remove a file that is open, which serves as the lock.
func hold(path string) (*os.File, error) { return os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600) }

// letGo closes a held file, and removes it if nobody else holds it. A file that stays behind is harmless.
func letGo(file *os.File) {
	_ = file.Close()
	_ = os.Remove(file.Name())
}

// unheld reports whether it is certain that nobody holds a file.
func unheld(path string) bool {
	err := os.Remove(path)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}
