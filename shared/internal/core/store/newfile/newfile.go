// Package newfile creates a file atomically, and never replaces an existing one,
// even if several processes try at once or one is killed.
package newfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Draft is a temporary file that only its owner can read.
type Draft struct{ file *os.File }

// Begin starts a draft in dir, which must be on the file system where the
// draft will be published. The caller must call [Draft.Discard].
func Begin(dir string) (*Draft, error) {
	file, err := os.CreateTemp(dir, ".draft-*")
	if err != nil {
		return nil, err
	}
	return &Draft{file}, nil
}

func (d *Draft) Write(p []byte) (int, error) { return d.file.Write(p) }

// Path returns where the draft can be read until it is published or discarded.
func (d *Draft) Path() string { return d.file.Name() }

// Publish ends the draft and names it path, or returns [fs.ErrExist].
//
// The bytes reach the disk before the name does, so a power cut can lose the
// file but cannot leave part of it. [SyncName] rules out the loss too.
func (d *Draft) Publish(path string) error {
	if err := errors.Join(flush(d.file), d.file.Close()); err != nil {
		return err
	}
	linkErr := os.Link(d.Path(), path)
	if linkErr == nil || errors.Is(linkErr, fs.ErrExist) {
		return linkErr
	}
	// FAT and some shared folders have no hard links, and each system
	// reports that in its own way.
	if err := renameNew(d.Path(), path); err != nil {
		return fmt.Errorf("%w; rename without replacing: %w", linkErr, err)
	}
	return nil
}

// Discard removes the draft. A file that was published stays.
func (d *Draft) Discard() {
	// Publish may have done either already, and a stray draft is harmless.
	_ = d.file.Close()
	_ = os.Remove(d.Path())
}

// SyncName makes a published name survive a power cut, on the systems that
// can sync a folder.
func SyncName(path string) {
	if dir, err := os.Open(filepath.Dir(filepath.Clean(path))); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
