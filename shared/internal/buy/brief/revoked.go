package brief

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
)

// revokedKey is the JSON key of [Brief.RevokedAt].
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

// withBanner puts the notice at the top of a page's body.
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
