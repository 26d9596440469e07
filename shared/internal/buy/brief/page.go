package brief

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
)

// A brief carries its own printable page, under its signature. So a page is checked against what
// was signed and not against today's template, which any release may change. A brief of the
// first version carries none, and its page is rendered again from a template that is frozen.

// maxPageBytes is well above the page of the largest plan. It makes a compressed bomb a quick refusal.
const maxPageBytes = 32 << 20

func pack(page []byte) ([]byte, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(page)
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}

// Printed returns the part of the brief's page that a person reads.
func (s *Signed) Printed() ([]byte, error) {
	if s.Version == 0 {
		return format1.Page(&s.Brief, s.Money())
	}
	r, err := gzip.NewReader(bytes.NewReader(s.Page))
	if err != nil {
		return nil, fmt.Errorf("unpack the brief's page: %w", err)
	}
	page, err := io.ReadAll(io.LimitReader(r, maxPageBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("unpack the brief's page: %w", err)
	case len(page) > maxPageBytes:
		return nil, fmt.Errorf("its page is larger than %d MiB", maxPageBytes>>20)
	}
	return page, nil
}

// The JSON stands between these, with each "<" escaped so that it cannot end the element.
// They and pageEnds are part of the brief's format.
const (
	jsonOpens  = `<script type="application/json" id="brief">`
	jsonCloses = "</script>"
	pageEnds   = "\n</body>\n</html>\n"
)

// HTML returns the brief as a page that prints well, needs no network and embeds the JSON.
func (s *Signed) HTML() ([]byte, error) {
	page, err := s.Printed()
	if err != nil {
		return nil, err
	}
	page = append(page, jsonOpens...)
	page = append(page, bytes.ReplaceAll(s.JSON, []byte("<"), []byte(`\u003c`))...)
	return append(page, jsonCloses+pageEnds...), nil
}

// Embedded returns the JSON in a brief's page, and the line on which it stands.
func Embedded(page []byte) (data []byte, line int, ok bool) {
	before, rest, opens := bytes.Cut(page, []byte(jsonOpens))
	data, _, closes := bytes.Cut(rest, []byte(jsonCloses))
	return data, 1 + bytes.Count(before, []byte{'\n'}), opens && closes
}
