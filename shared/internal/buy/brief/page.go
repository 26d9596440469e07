package brief

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// A brief carries its own printable page, under its signature. So a page is checked against what
// was signed and not against today's template, which any release may change. A brief of the
// first version carries none, and its page is rendered again from a template that is frozen.

// maxPageBytes is well above the page of the largest plan. It stops a gzip bomb early.
const maxPageBytes = 32 << 20

// pageOpens is how every page starts. Its policy lets the rest run no script and fetch nothing.
const pageOpens = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
`

// isSafe reports whether a page is safe to open, which matters since anyone can sign one. It must start with that policy, and have no
// element that could act in spite of it, as a redirect or a form does, or that could pass for the brief's own JSON.
func isSafe(page []byte) bool {
	rest, opens := bytes.CutPrefix(page, []byte(pageOpens))
	rest = bytes.ToLower(rest)
	active := []string{"<script", "<meta", "<link", "<base", "<form", "<frame", "<iframe", "<object", "<embed"}
	return opens && !slices.ContainsFunc(active, func(tag string) bool { return bytes.Contains(rest, []byte(tag)) })
}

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
	case !isSafe(page):
		return nil, errors.New("its page could run a script or reach the network, which no page that Rehearsal writes can")
	}
	return page, nil
}

// The JSON stands between these, with each "<" escaped so that it cannot end the element.
// They, pageOpens and pageEnds are part of the brief's format.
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
	if !s.RevokedAt.IsZero() {
		page = s.withBanner(page)
	}
	page = append(page, jsonOpens...)
	page = append(page, bytes.ReplaceAll(s.JSON, []byte("<"), []byte(`\u003c`))...)
	return append(page, jsonCloses+pageEnds...), nil
}

// OpensLikePage reports whether some text starts as a brief's page does, whatever its line endings.
func OpensLikePage(text []byte) bool {
	start := text[:min(len(text), 2*len(pageOpens))]
	return bytes.HasPrefix(bytes.ReplaceAll(start, []byte("\r"), nil), []byte(pageOpens))
}

// Embedded returns the JSON in a brief's page, and the line on which it stands.
func Embedded(page []byte) (data []byte, line int, ok bool) {
	before, rest, opens := bytes.Cut(page, []byte(jsonOpens))
	data, _, closes := bytes.Cut(rest, []byte(jsonCloses))
	return data, 1 + bytes.Count(before, []byte{'\n'}), opens && closes
}

const revokedKey = "revoked_at"

// Revoked returns a copy of the brief that is marked as revoked, in its JSON and on its page.
// The mark lies outside the signature, so the signed bytes are the same.
func (s *Signed) Revoked(at time.Time) (*Signed, error) {
	var fields map[string]jsontext.Value
	err := json.Unmarshal(s.JSON, &fields)
	if err != nil {
		return nil, err
	}
	marked := *s
	marked.RevokedAt = at.UTC()
	if fields[revokedKey], err = json.Marshal(marked.RevokedAt); err != nil {
		return nil, err
	}
	marked.JSON, err = canon.Marshal(fields)
	return &marked, err
}

// RevocationNotice returns the words that mark a revoked brief. Marked copies are compared
// with them and with the banner, so both are part of the brief's format.
func (s *Signed) RevocationNotice() string {
	return "REVOKED. An approval of this brief was taken back at " + s.RevokedAt.UTC().Format("2006-01-02 15:04:05 UTC") + ". Do not order from it."
}

func (s *Signed) withBanner(page []byte) []byte {
	const (
		body   = "<body>"
		banner = `<p role="alert" style="margin: 0 0 1em; padding: .8em 1em; border: 4px solid #a3201a; color: #a3201a; font: 700 18px/1.3 system-ui, sans-serif">%s</p>`
	)
	at := len(pageOpens)
	if found := bytes.Index(page, []byte(body)); found >= 0 {
		at = found + len(body)
	}
	return slices.Concat(page[:at], fmt.Appendf(nil, banner, s.RevocationNotice()), page[at:])
}
