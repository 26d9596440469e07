// Package bundle writes a set of evidence files to a folder or a zip, and reads one back within size limits.
package bundle

import (
	"archive/zip"
	"compress/flate"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A File is a small file of a bundle.
type File struct {
	Name string
	Data []byte
}

// A Sink takes files one after another. Each is finished by the next Create.
type Sink interface {
	Create(name string) (io.Writer, error)
}

// Put writes some files to a sink.
func Put(to Sink, files ...File) error {
	for _, file := range files {
		w, err := to.Create(file.Name)
		if err != nil {
			return err
		}
		if _, err := w.Write(file.Data); err != nil {
			return err
		}
	}
	return nil
}

// A Zip is a Sink that writes a zip file. Close finishes it.
type Zip struct {
	*zip.Writer
	dated time.Time
}

// NewZip returns a Zip whose files have the given date.
func NewZip(w io.Writer, dated time.Time) *Zip {
	z := zip.NewWriter(w)
	var compressor *flate.Writer
	z.RegisterCompressor(zip.Deflate, func(w io.Writer) (_ io.WriteCloser, err error) {
		// Much of a journal is hashes, on which more effort is wasted.
		if compressor == nil {
			compressor, err = flate.NewWriter(w, flate.BestSpeed)
		} else {
			compressor.Reset(w)
		}
		return compressor, err
	})
	return &Zip{z, dated}
}

// Create implements [Sink].
func (z *Zip) Create(name string) (io.Writer, error) {
	return z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: z.dated.UTC()})
}

// A Folder is a Sink that writes files. Close finishes the last.
type Folder struct {
	Dir string
	// Stale holds glob patterns of an earlier bundle's files, which are removed before the first file is written.
	Stale []string
	open  *os.File
}

// Create implements [Sink].
func (f *Folder) Create(name string) (io.Writer, error) {
	path := filepath.Join(f.Dir, filepath.FromSlash(name))
	err := errors.Join(f.Close(), f.removeStale(), os.MkdirAll(filepath.Dir(path), 0o777))
	if err != nil {
		return nil, err
	}
	f.open, err = os.Create(path)
	return f.open, err
}

func (f *Folder) removeStale() error {
	for _, pattern := range f.Stale {
		stale, err := fs.Glob(os.DirFS(f.Dir), pattern)
		for _, name := range stale {
			err = errors.Join(err, os.Remove(filepath.Join(f.Dir, name)))
		}
		if err != nil {
			return err
		}
	}
	f.Stale = nil
	return nil
}

// Close finishes the file that is open, if one is.
func (f *Folder) Close() error {
	open := f.open
	if f.open = nil; open == nil {
		return nil
	}
	return open.Close()
}
