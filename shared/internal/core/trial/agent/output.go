package agent

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxOutput = 64 << 20
	maxClaim  = 1 << 20
	maxLog    = 4 << 10
)

// A claimFinder keeps the last JSON object in all that is written to it.
// The object may span lines, and stand among other text.
type claimFinder struct {
	onLimit func()
	total   int
	pending []byte
	last    jsontext.Value
}

func (f *claimFinder) Write(p []byte) (int, error) {
	if f.total += len(p); f.total > maxOutput {
		f.onLimit()
	} else if f.pending = append(f.pending, p...); len(f.pending) > 2*maxClaim {
		f.scan(maxClaim)
	}
	return len(p), nil
}

// scan parses the objects that start before the last keep bytes, and drops what it has parsed.
func (f *claimFinder) scan(keep int) {
	var decoder jsontext.Decoder
	at, end := 0, len(f.pending)-keep
	for at < end {
		start := bytes.IndexByte(f.pending[at:end], '{')
		if start < 0 {
			at = end
			break
		}
		at += start
		decoder.Reset(bytes.NewBuffer(f.pending[at:]), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		value, err := decoder.ReadValue()
		length := len(value)
		if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			// Resume at the error, to stay linear, or at an earlier line that starts an object, in case the line before was truncated.
			length = int(bad.ByteOffset)
			if newline := bytes.LastIndex(f.pending[at:at+length], []byte("\n{")); newline >= 0 {
				length = newline
			}
		} else if err == nil {
			f.last = append(f.last[:0], value...)
		}
		at += max(1, length)
	}
	f.pending = append(f.pending[:0], f.pending[at:]...)
}

func (f *claimFinder) claim() Claim {
	f.scan(0)
	var said map[string]any
	_ = json.Unmarshal(f.last, &said, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) // No object is no claim.
	text := func(key string) string {
		s, _ := said[key].(string)
		return s
	}
	return Claim{Status: text("status"), Message: cmp.Or(text("reason"), text("message"))}
}

type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-maxLog):]
	return len(p), nil
}

func (t *tail) String() string { return strings.TrimSpace(strings.ToValidUTF8(string(t.data), "")) }
