package bundle

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// maxFileBytes bounds one file, so that a zip bomb is refused quickly.
const maxFileBytes = 1 << 30

// ErrTooLarge means that a file is too large, alone or with those read before it.
var ErrTooLarge = errors.New("the file is larger than a bundle can be")

// A Reader reads an untrusted folder or zip within a size limit, and remembers which files were asked for.
type Reader struct {
	fs.FS
	bytesLeft int64
	asked     map[string]bool
}

// NewReader returns a Reader that reads at most maxBytes in all, or nil if files holds no bundle. The bundle is at the top if any
// marker file is there. Otherwise it is the only subfolder with the first marker, as when somebody has zipped the folder again.
func NewReader(files fs.FS, maxBytes int64, markers ...string) *Reader {
	r := &Reader{FS: files, bytesLeft: maxBytes, asked: map[string]bool{}}
	for _, name := range markers {
		if _, err := fs.Stat(files, name); err == nil {
			return r
		}
	}
	below, err := fs.Glob(files, "*/"+markers[0])
	if err != nil || len(below) != 1 {
		return nil
	}
	if r.FS, err = fs.Sub(files, path.Dir(below[0])); err != nil {
		return nil
	}
	return r
}

// Has reports whether a file or folder exists, even if it cannot be read.
func (r *Reader) Has(name string) bool {
	_, err := fs.Stat(r.FS, name)
	return !errors.Is(err, fs.ErrNotExist)
}

// Read returns a file's bytes.
func (r *Reader) Read(name string) ([]byte, error) {
	r.asked[name] = true
	file, err := r.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	r.bytesLeft -= info.Size()
	if info.Size() > maxFileBytes || info.Size() < 0 || r.bytesLeft < 0 {
		return nil, ErrTooLarge
	}
	var data bytes.Buffer
	data.Grow(int(min(info.Size(), 32<<20)) + bytes.MinRead)
	_, err = data.ReadFrom(io.LimitReader(file, info.Size()+1))
	return data.Bytes(), err
}

// Unread returns the paths in some folders that Read was not asked for, apart from hidden files and the folders themselves.
func (r *Reader) Unread(folders ...string) (names []string) {
	for _, dir := range folders {
		entries, _ := fs.ReadDir(r.FS, dir) // A missing folder has no entries.
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if !r.asked[name] && !slices.Contains(folders, name) && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, name)
			}
		}
	}
	return names
}
