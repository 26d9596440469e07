package table

import (
	"bytes"
	"io"
	"math"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// compoundFile begins the container of the old Office formats, a small file system of named streams.
const compoundFile = "\xd0\xcf\x11\xe0"

// maxDirectory bounds the bytes that are read to list a compound file's streams.
// Package mscfb needs memory by the square of the depth to which they nest.
const maxDirectory = 256 << 10

// A meteredReader fails once it has been asked for more than left bytes.
type meteredReader struct {
	io.ReaderAt
	left int
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= len(p); m.left < 0 {
		return 0, io.ErrUnexpectedEOF
	}
	return m.ReaderAt.ReadAt(p, offset)
}

// workbookStream returns the stream of an XLS file that holds its records.
func workbookStream(data []byte) ([]byte, error) {
	source := &meteredReader{ReaderAt: bytes.NewReader(data), left: maxDirectory}
	container, err := mscfb.New(source)
	if err != nil {
		return nil, damaged()
	}
	source.left = math.MaxInt
	streams := map[string]*mscfb.File{}
	for _, f := range container.File {
		if len(f.Path) == 0 {
			streams[strings.ToLower(f.Name)] = f
		}
	}
	found := streams["workbook"]
	if found == nil {
		found = streams["book"] // So Excel 5 and 95 call it.
	}
	switch {
	case streams["encryptedpackage"] != nil:
		return nil, locked()
	case found == nil:
		return nil, refuse(refusal.InvalidInput, "The file is an old Office document, but not a workbook.", "Copy its table into a spreadsheet, and save that.")
	case found.Size > int64(len(data)):
		return nil, damaged() // Only sectors that form a loop could make it so long.
	}
	stream := make([]byte, found.Size)
	if _, err := io.ReadFull(found, stream); err != nil {
		return nil, damaged()
	}
	return stream, nil
}
