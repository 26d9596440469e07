package files

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/newfile"
)

// bufferBytes avoids a system call for each line of a journal.
const bufferBytes = 64 << 10

// Put implements [store.Evidence].
func (s *Store) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	path, err := s.path(o)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	draft, err := newfile.Begin(s.drafts())
	if err != nil {
		return fmt.Errorf("put %s: %w", o, err)
	}
	defer draft.Discard()

	buffered := bufio.NewWriterSize(draft, bufferBytes)
	if err := write(buffered); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// Flush also reports a failed write that the caller overlooked.
	if err = buffered.Flush(); err == nil {
		err = publish(draft, path)
	}
	if err != nil {
		return fmt.Errorf("put %s: %w", o, err)
	}
	return nil
}

// publish gives draft the name path. If that file exists, it must hold the same bytes.
func publish(draft *newfile.Draft, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := draft.Publish(path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	stored, err := sum(path)
	if err != nil {
		return err
	}
	offered, err := sum(draft.Path())
	if err != nil {
		return err
	}
	if stored != offered {
		return store.ErrDifferent
	}
	return nil
}

func sum(path string) ([sha256.Size]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return [sha256.Size]byte{}, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return [sha256.Size]byte(hash.Sum(nil)), errors.Join(err, file.Close())
}
