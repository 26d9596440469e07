// Package journal writes and reads hash-chained journals.
//
// A journal is a sequence of lines, each an RFC 8785 object and a newline.
// Every line has a "seq", counted from 0, and a "prev": the lower-case hex
// SHA-256 of the line before it, without its newline, or 64 zeros in the first.
// The hash of the last line, the head, therefore stands for the whole journal.
package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// An Entry is what a line holds.
type Entry interface {
	// Fields visits the entry's fields in byte order of their keys, calling
	// [Codec.Prev] and [Codec.Seq] in their places. It serves both directions.
	Fields(*Codec)
}

// A Pointer points to an entry of the type E.
type Pointer[E any] interface {
	*E
	Entry
}

// chain is the position after some lines.
type chain struct {
	seq   int64
	prev  [2 * sha256.Size]byte
	first canon.Hash
}

var zeros = [2 * sha256.Size]byte(bytes.Repeat([]byte{'0'}, 2*sha256.Size))

func (c *chain) advance(line []byte) {
	sum := sha256.Sum256(line)
	hex.Encode(c.prev[:], sum[:])
	if c.seq == 0 {
		c.first = canon.Hash(c.prev[:])
	}
	c.seq++
}

// Head returns the hash of the last line so far.
func (c *chain) Head() canon.Hash { return canon.Hash(c.prev[:]) }

// First returns the hash of the first line, once there is one.
func (c *chain) First() canon.Hash { return c.first }

// Len returns the number of lines so far.
func (c *chain) Len() int { return int(c.seq) }

// A Writer builds a journal in memory. The zero value is an empty journal.
type Writer struct {
	chain
	codec Codec
}

// Reset starts a new journal, reusing the last one's memory.
func (w *Writer) Reset() {
	w.chain = chain{prev: zeros}
	w.codec.out, w.codec.err = w.codec.out[:0], nil
}

// Clone returns a copy that can grow without changing w.
func (w *Writer) Clone() Writer {
	clone := *w
	clone.codec.out = slices.Clip(w.codec.out)
	return clone
}

func (w *Writer) prepare(reading bool) {
	if w.seq == 0 {
		w.prev = zeros
	}
	w.codec.chain, w.codec.reading = &w.chain, reading
}

// Append adds e, and returns its line without the newline. If e has a value that could not
// be read back, it returns nil and sets [Writer.Err], and the journal takes no more lines.
func (w *Writer) Append(e Entry) []byte {
	w.prepare(false)
	start := len(w.codec.out)
	w.codec.object(e)
	if w.codec.err != nil {
		w.codec.out = w.codec.out[:start]
		return nil
	}
	line := w.codec.out[start:]
	w.advance(line)
	w.codec.out = append(w.codec.out, '\n')
	return line
}

// Load adds a line that was stored earlier, without its newline, and decodes it into e.
func (w *Writer) Load(line []byte, e Entry) error {
	w.prepare(true)
	if err := w.codec.decode(string(line), e); err != nil {
		return err
	}
	w.advance(line)
	w.codec.out = append(append(w.codec.out, line...), '\n')
	return nil
}

// Err returns why a line was refused, if one was.
func (w *Writer) Err() error { return w.codec.err }

// Bytes returns the journal, which is valid until the next Reset.
func (w *Writer) Bytes() []byte { return w.codec.out }

// A Reader checks a journal's chain and spelling as it decodes it.
// Call Reset before anything else.
type Reader struct {
	chain
	codec Codec
	data  []byte
	text  string // data again, so that decoded strings share one allocation
}

// Reset starts on another journal.
func (r *Reader) Reset(journal []byte) {
	r.chain = chain{prev: zeros}
	r.codec.chain, r.codec.reading = &r.chain, true
	r.data, r.text = journal, string(journal)
}

// Next decodes the next line into e, whose fields must be zero or empty.
// After the last line it returns io.EOF.
func (r *Reader) Next(e Entry) error {
	if len(r.data) == 0 {
		return io.EOF
	}
	end := bytes.IndexByte(r.data, '\n')
	if end < 0 {
		return errors.New("the line is cut short: it has no newline")
	}
	if err := r.codec.decode(r.text[:end], e); err != nil {
		return err
	}
	r.advance(r.data[:end])
	r.data, r.text = r.data[end+1:], r.text[end+1:]
	return nil
}

// ErrBrokenLink means that a line's prev is not the hash of the line before:
// one of the two was changed.
var ErrBrokenLink = errors.New("its prev is not the hash of the line before, so one of the two was changed")

// firstLine marks a journal's first line. No string value can hold it, since
// its quotes are not escaped, and no hash starts with so many zeros. It is cut
// to 32 bytes, which bytes.Index finds several times faster.
var firstLine = []byte(`"prev":"` + string(zeros[:24]))

// Split yields the journals in a file that holds one after another.
func Split(file []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for len(file) > 0 {
			end := len(file)
			second := bytes.IndexByte(file, '\n') + 1
			if next := bytes.Index(file[second:], firstLine); second > 0 && next >= 0 {
				end = bytes.LastIndexByte(file[:second+next], '\n') + 1
			}
			if !yield(file[:end]) {
				return
			}
			file = file[end:]
		}
	}
}
