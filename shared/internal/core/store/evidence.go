// Package store defines the two storage interfaces. [Evidence] holds bytes that never change, and [Records]
// holds small values that change by transaction. Package storetest checks a back end against them.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
)

var (
	// ErrNotFound means that nothing is stored under a key.
	ErrNotFound = errors.New("not found")
	// ErrDifferent means that an object exists already, with other bytes.
	ErrDifferent = errors.New("stored already with different bytes")
)

// An Object names a piece of evidence. It is stored at Writer/Org/Name, so
// that a permission on a prefix confines each writer.
type Object struct {
	Writer string // the task or role that writes it
	Org    string
	Name   string // slash-separated
}

func (o Object) String() string { return o.Writer + "/" + o.Org + "/" + o.Name }

// A Range is a part of an object. A zero Length reaches to the end,
// so the zero Range is the whole object.
type Range struct{ Offset, Length int64 }

// A Listed object is one that [Evidence.List] found.
type Listed struct {
	Object
	Size int64
}

// Evidence is write-once storage.
type Evidence interface {
	// Put stores what write produces, whole or not at all: if write fails, its
	// error is returned and nothing is stored. Putting the same bytes again
	// succeeds. Putting other bytes changes nothing and returns ErrDifferent.
	Put(ctx context.Context, o Object, write func(io.Writer) error) error

	// Open streams a range of an object, or returns ErrNotFound.
	// The part of a range that lies past the end is empty.
	Open(ctx context.Context, o Object, r Range) (io.ReadCloser, error)

	// List returns every object below dir.Name + "/", sorted by name.
	List(ctx context.Context, dir Object) ([]Listed, error)
}

// PutBytes stores data as o.
func PutBytes(ctx context.Context, e Evidence, o Object, data []byte) error {
	return e.Put(ctx, o, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// ReadRange returns a range of o.
func ReadRange(ctx context.Context, e Evidence, o Object, r Range) ([]byte, error) {
	body, err := e.Open(ctx, o, r)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	var data bytes.Buffer
	if sized, ok := body.(interface{ Size() int64 }); ok {
		data.Grow(int(sized.Size()) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(body); err != nil {
		return nil, fmt.Errorf("read %s: %w", o, err)
	}
	return data.Bytes(), nil
}

// ReadAll returns the whole of o.
func ReadAll(ctx context.Context, e Evidence, o Object) ([]byte, error) {
	return ReadRange(ctx, e, o, Range{})
}
