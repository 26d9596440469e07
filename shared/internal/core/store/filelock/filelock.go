// Package filelock gives a file to one holder at a time. The operating system
// frees it when the holder's process ends, however that happens.
package filelock

import (
	"errors"
	"os"
	"path/filepath"
)

// ErrHeld means that somebody has the file already, in this process or another.
var ErrHeld = errors.New("the file is locked")

// Open opens the file at path for reading and writing, and makes it if need be.
// It never waits. The lock lasts until the file is closed.
func Open(path string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Clean(path), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := lock(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
