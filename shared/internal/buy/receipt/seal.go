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

const sealFormat = "rehearsal.purchase-head/1"

// A seal is one RFC 8785 object. Its signature, made as a brief's is and with
// the same key, is over that object without the signature.
type seal struct {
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

func (r *Receipts) unsigned() seal {
	s := seal{Format: sealFormat, Run: r.Run, BriefHash: r.BriefHash, Head: r.Head, Lines: r.Lines}
	room := maxSealedBytes
	for _, says := range r.sentences() {
		if room -= len(*says); room < 0 {
			break
		}
		s.Says = append(s.Says, *says)
	}
	return s
}

// maxSealedBytes bounds a seal's sentences, so that it fits one record even when all of them are escaped.
const maxSealedBytes = 48 << 10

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

// AsSealed returns a copy of r with the sentences that its seal signed, which is how a bundle holds it.
// A receipt whose sentence the seal had no room for is left with only its facts.
func (r *Receipts) AsSealed(data []byte) (*Receipts, error) {
	var s seal
	if err := canon.Decode(data, sealFormat, &s); err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", err)
	}
	sealed := *r
	sealed.Receipts = slices.Clone(r.Receipts)
	for i, says := range sealed.sentences() {
		if *says = ""; i < len(s.Says) {
			*says = s.Says[i]
		}
	}
	return &sealed, nil
}

// Seal returns the signed head of the journal that r was read from.
func (r *Receipts) Seal(ctx context.Context, signer sign.Signer) ([]byte, error) {
	s := r.unsigned()
	payload, err := canon.Marshal(s)
	if err != nil {
		return nil, err
	}
	if s.Signature, err = signer.Sign(ctx, payload); err != nil {
		return nil, fmt.Errorf("sign the receipts: %w", err)
	}
	return canon.Marshal(s)
}

// CheckSeal checks that key signed the head of the journal that r was read from. Its error is a clause.
func (r *Receipts) CheckSeal(data []byte, key sign.PublicKey) error {
	var s seal
	if err := canon.Decode(data, sealFormat, &s); err != nil {
		return fmt.Errorf("it cannot be read: %w", err)
	}
	want := r.unsigned()
	if r.Version != 0 {
		want.Says = s.Says
	}
	payload, err := canon.Marshal(want)
	if err != nil {
		return err
	}
	want.Signature = s.Signature
	if whole, err := canon.Marshal(want); err != nil || !bytes.Equal(whole, data) {
		return fmt.Errorf("it is not for this journal, which has %d lines and the head %s", r.Lines, r.Head)
	}
	if key.Verify(payload, s.Signature) != nil {
		return errors.New("it is not signed by the key that signed the brief")
	}
	return nil
}
