package durable

import (
	"bytes"
	"context"
	"errors"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// A SignedHead is a record whose Tag is the hash of a journal's line, and whose Value is the signed
// document that names that hash. Both are empty if the journal has not been signed.
type SignedHead store.Record

// ReadHead returns the signed head at a key. Read it before the journal, which then has the line that was signed.
func ReadHead(ctx context.Context, records store.Records, key store.Key) (SignedHead, error) {
	record, err := records.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return SignedHead{Key: key}, nil
	}
	return SignedHead(record), err
}

// Extends reports whether j has the line that was signed, if one was. A signed journal may only grow.
func (j *Journal[E, P]) Extends(h SignedHead) bool {
	return h.Tag == "" || h.Tag == string(j.Head()) || bytes.Contains(j.Bytes(), []byte(`"prev":"`+h.Tag+`"`))
}

// ReplaceHead stores a signed document for j's last line. It returns a [*store.CheckError] if old is no longer the stored head.
func (j *Journal[E, P]) ReplaceHead(ctx context.Context, old SignedHead, signed []byte) error {
	check := store.Check{Key: old.Key, Test: store.HasTag, Tag: old.Tag}
	if old.Tag == "" {
		check.Test = store.Absent
	}
	return j.Records.Commit(ctx, []store.Check{check}, []store.Write{{Record: store.Record{Key: old.Key, Tag: string(j.Head()), Value: signed}}})
}
