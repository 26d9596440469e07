// Package files keeps evidence in a folder that several processes may share.
//
//	.layout-1         an empty file, whose name is the version of this layout
//	.drafts/          objects that are being written
//	WRITER/ORG/NAME   objects, each holding exactly the bytes that were put
//
// Bytes of a name other than a-z, 0-9, "-", "_" and an inner "." are written
// as %xx, so that names stay distinct where the file system ignores case.
// One name cannot be both an object and a folder of others.
//
// A Put costs one sync, of the object's bytes. A killed process loses nothing
// that it had put. A power cut may lose the newest objects, but only whole.
package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	layoutPrefix = ".layout-"
	layout       = "1"
	draftsFolder = ".drafts"

	// abandonedAfter is how long a draft must lie untouched before it is
	// taken for that of a killed process.
	abandonedAfter = 24 * time.Hour
)

// A Store is a folder of evidence. It holds nothing open.
type Store struct{ dir string }

// Open returns the store in dir, creating it if need be.
func Open(dir string) (*Store, error) {
	abs, err := filepath.Abs(dir)
	s := &Store{dir: abs}
	if err == nil {
		err = s.prepare()
	}
	if err != nil {
		return nil, fmt.Errorf("open evidence in %s: %w", dir, err)
	}
	s.sweep()
	return s, nil
}

func (s *Store) drafts() string { return filepath.Join(s.dir, draftsFolder) }

func (s *Store) prepare() error {
	if err := os.MkdirAll(s.drafts(), 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	marked := false
	for _, entry := range entries {
		found, isMark := strings.CutPrefix(entry.Name(), layoutPrefix)
		if isMark && found != layout {
			return fmt.Errorf("its layout is version %s, and this release reads version %s; upgrade Rehearsal", found, layout)
		}
		marked = marked || isMark
	}
	if marked {
		return nil
	}
	return os.WriteFile(filepath.Join(s.dir, layoutPrefix+layout), nil, 0o600)
}

// sweep removes abandoned drafts. They only take up room, so failure is ignored.
func (s *Store) sweep() {
	entries, _ := os.ReadDir(s.drafts())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(s.drafts(), entry.Name()))
		}
	}
}
