package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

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
	found := cmp.Or(streams["workbook"], streams["book"]) // Excel 5 and 95 use the second name.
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

// The kinds of record that are read, under their names in Microsoft's [MS-XLS].
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000a
	recordDate1904   = 0x0022
	recordFilePass   = 0x002f
	recordContinue   = 0x003c
	recordCodePage   = 0x0042
	recordBoundSheet = 0x0085
	recordMulRK      = 0x00bd
	recordRString    = 0x00d6
	recordXF         = 0x00e0
	recordMergeCells = 0x00e5
	recordSST        = 0x00fc
	recordLabelSST   = 0x00fd
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolErr    = 0x0205
	recordString     = 0x0207
	recordRK         = 0x027e
	recordFormat     = 0x041e
	recordBOF        = 0x0809
)

// A record is one of those that make up an XLS workbook. Each is stored as its
// kind and its length, in two bytes each, and its body. A long body goes on in
// Continue records, which the record's methods read as part of it.
type record struct {
	kind int
	// body is the unread part of the current piece, and rest is the stream after that piece.
	body, rest []byte
	// short means that more was read than the record has. Such reads give zeros.
	short bool
}

// next moves on to the following record, and reports whether there is a whole one.
func (r *record) next() bool {
	if len(r.rest) < 4 {
		return false
	}
	end := 4 + int(binary.LittleEndian.Uint16(r.rest[2:]))
	if end > len(r.rest) {
		return false
	}
	r.kind, r.body, r.rest = int(binary.LittleEndian.Uint16(r.rest)), r.rest[4:end], r.rest[end:]
	return true
}

// more reports whether the record has bytes left, and moves into its next piece if need be.
func (r *record) more() bool {
	for len(r.body) == 0 {
		if len(r.rest) < 2 || binary.LittleEndian.Uint16(r.rest) != recordContinue || !r.next() {
			return false
		}
	}
	return true
}

// take returns the next bytes, up to n of them, from within one piece.
func (r *record) take(n int) []byte {
	if !r.more() {
		r.short = true
		return nil
	}
	n = min(n, len(r.body))
	taken := r.body[:n]
	r.body = r.body[n:]
	return taken
}

func (r *record) skip(n int) {
	for n > 0 && !r.short {
		n -= len(r.take(n))
	}
}

// bits reads a little-endian number of up to eight bytes.
func (r *record) bits(size int) uint64 {
	var b [8]byte
	for n := 0; n < size && !r.short; {
		n += copy(b[n:], r.take(size-n))
	}
	return binary.LittleEndian.Uint64(b[:])
}

// number reads an unsigned number of up to four bytes.
func (r *record) number(size int) int { return int(r.bits(size) & math.MaxUint32) }

// rk reads a number in Excel's short form: 30 bits of an integer or of the top of a
// float, a bit that says which, and a bit that says to divide by 100.
func (r *record) rk() float64 {
	bits := r.bits(4)
	n := math.Float64frombits(bits &^ 3 << 32)
	if bits&2 != 0 {
		n = float64(int32(bits) >> 2) //nolint:gosec // The four bytes are a signed number.
	}
	if bits&1 != 0 {
		n /= 100
	}
	return n
}

// unicodeText reads a string of Excel 97, given its length in characters. A byte of
// flags says whether a character takes one byte or two, and is repeated in each new piece.
func (r *record) unicodeText(length int) string {
	const wide, phonetic, styled = 1, 4, 8
	if length == 0 && !r.more() {
		return ""
	}
	flags, trailer := r.number(1), 0
	if flags&styled != 0 {
		trailer += 4 * r.number(2)
	}
	if flags&phonetic != 0 {
		trailer += r.number(4)
	}
	units := make([]uint16, 0, min(length, len(r.body)))
	for len(units) < length && !r.short {
		if len(r.body) == 0 {
			flags = r.number(1)
			continue
		}
		units = append(units, uint16(r.bits(1+flags&wide)&math.MaxUint16))
	}
	r.skip(trailer)
	return string(utf16.Decode(units))
}

func (r *record) legacyText(length int, page encoding.Encoding) string {
	var raw []byte
	for len(raw) < length && !r.short {
		raw = append(raw, r.take(length-len(raw))...)
	}
	decoded, _ := page.NewDecoder().Bytes(raw)
	return string(decoded)
}

func codePage(number int) encoding.Encoding {
	name, found := map[int]string{932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 10000: "macintosh", 32768: "macintosh", 65001: "utf-8"}[number]
	if !found {
		name = "windows-" + strconv.Itoa(number)
	}
	if page, err := htmlindex.Get(name); err == nil {
		return page
	}
	return charmap.Windows1252
}
