package receipt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

const headFormat = "rehearsal.purchase-head/1"

// A signedHead is one RFC 8785 object. Its signature is over that object without the signature, by the brief's key.
type signedHead struct {
	Format    string     `json:"format"`
	Run       string     `json:"run"`
	BriefHash canon.Hash `json:"brief_hash"`
	Head      canon.Hash `json:"head"`
	Lines     int        `json:"lines"`
	// Says holds the sentences of the receipts as they were worded at the signing: the summary, and
	// then one for each receipt. The first version has none, since its wording is frozen.
	Says      []string `json:"says,omitempty"`
	Signature []byte   `json:"signature,omitzero"`
}

func (r *Receipts) unsigned() signedHead {
	s := signedHead{Format: headFormat, Run: r.Run, BriefHash: r.BriefHash, Head: r.Head, Lines: r.Lines}
	left := maxSentenceBytes
	for _, says := range r.sentences() {
		left -= len(*says)
		if left < 0 {
			break
		}
		s.Says = append(s.Says, *says)
	}
	return s
}

// maxSentenceBytes limits a signed head's sentences, so that it fits one record even when every byte is escaped.
const maxSentenceBytes = 48 << 10

// sentences returns the fields of r that may be reworded. Every other field is a fact.
func (r *Receipts) sentences() []*string {
	if r.Version == 0 {
		return nil
	}
	all := []*string{&r.Says}
	for i := range r.Receipts {
		all = append(all, &r.Receipts[i].Says)
	}
	return all
}

// AsSigned returns a copy of r with the sentences from a signed head, as a bundle holds it.
// A receipt whose sentence did not fit in the head is left with only its facts.
func (r *Receipts) AsSigned(data []byte) (*Receipts, error) {
	var s signedHead
	if err := canon.Decode(data, headFormat, &s); err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", err)
	}
	signed := *r
	signed.Receipts = slices.Clone(r.Receipts)
	for i, says := range signed.sentences() {
		*says = ""
		if i < len(s.Says) {
			*says = s.Says[i]
		}
	}
	return &signed, nil
}

// SignHead returns the signed head of the journal that r was read from.
func (r *Receipts) SignHead(ctx context.Context, signer sign.Signer) ([]byte, error) {
	head, err := sign.Wrap(ctx, signer, r.unsigned())
	if err != nil {
		return nil, fmt.Errorf("sign the receipts: %w", err)
	}
	return head, nil
}

// CheckHead checks that key signed the head of the journal that r was read from. Its error is a clause.
func (r *Receipts) CheckHead(data []byte, key sign.PublicKey) error {
	var s signedHead
	if err := canon.Decode(data, headFormat, &s); err != nil {
		return fmt.Errorf("it cannot be read: %w", err)
	}
	want := r.unsigned()
	if r.Version != 0 {
		want.Says = s.Says
	}
	want.Signature = s.Signature
	if whole, err := canon.Marshal(want); err != nil || !bytes.Equal(whole, data) {
		return fmt.Errorf("it is not for this journal, which has %d lines and the head %s", r.Lines, r.Head)
	}
	if envelope, err := sign.Unwrap(data); err != nil || envelope.Verify(key) != nil {
		return errors.New("it is not signed by the key that signed the brief")
	}
	return nil
}
