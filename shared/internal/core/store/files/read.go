package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Open implements [store.Evidence].
func (s *Store) Open(ctx context.Context, o store.Object, r store.Range) (io.ReadCloser, error) {
	path, err := s.path(o)
	if err != nil {
		return nil, err
	}
	if err := r.Validate(); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if missing(err) || err == nil && !info.Mode().IsRegular() {
		err = store.ErrNotFound
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", o, err)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", o, err)
	}
	length := max(info.Size()-r.Offset, 0)
	if r.Length > 0 {
		length = min(length, r.Length)
	}
	return struct {
		*io.SectionReader
		io.Closer
	}{io.NewSectionReader(file, r.Offset, length), file}, nil
}

// List implements [store.Evidence].
func (s *Store) List(ctx context.Context, dir store.Object) ([]store.Listed, error) {
	path, err := s.path(dir)
	if err != nil {
		return nil, err
	}
	found, err := walk(ctx, nil, dir, path)
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", dir, err)
	}
	// A walk visits "a/b" before "a.b", and sorts by escaped names.
	slices.SortFunc(found, func(a, b store.Listed) int { return strings.Compare(a.Name, b.Name) })
	return found, nil
}

// walk appends the objects below dir, which is kept at path.
func walk(ctx context.Context, found []store.Listed, dir store.Object, path string) ([]store.Listed, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(path)
	if err != nil && !missing(err) {
		return nil, err
	}
	for _, entry := range entries {
		part, ours := unescape(entry.Name())
		if !ours {
			continue
		}
		child := store.Object{Writer: dir.Writer, Org: dir.Org, Name: dir.Name + "/" + part}
		switch {
		case entry.IsDir():
			if found, err = walk(ctx, found, child, filepath.Join(path, entry.Name())); err != nil {
				return nil, err
			}
		case entry.Type().IsRegular():
			info, err := entry.Info()
			if err != nil {
				return nil, err
			}
			found = append(found, store.Listed{Object: child, Size: info.Size()})
		}
	}
	return found, nil
}

// missing reports whether err says that a path leads nowhere, which includes
// leading through a file.
func missing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
