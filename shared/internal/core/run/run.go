// Package run stores the record of each run: who started it, its kind, and how it ended.
package run

import (
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Format names the stored form of a [Run].
const Format = "rehearsal.run/1"

// A State is how far a run has come. Only [Running] ever changes.
type State string

// The states.
const (
	Running  State = "running"
	Complete State = "complete"
	Failed   State = "failed"
)

// A Run is the record of one piece of work.
type Run struct {
	Format string `json:"format"`
	Org    string `json:"org"`
	ID     string `json:"id"`
	Kind   string `json:"kind"`
	// By is the principal who started the run.
	By      string    `json:"by"`
	Title   string    `json:"title,omitzero"`
	Created time.Time `json:"created"`
	// Expires is when the run can no longer be accepted. Zero is never.
	Expires time.Time `json:"expires,omitzero"`
	State   State     `json:"state"`
	Ended   time.Time `json:"ended,omitzero"`
	// Failure says why a run is [Failed].
	Failure *refusal.Error `json:"failure,omitzero"`
	// Input and Result are small JSON values that belong to the kind.
	Input  jsontext.Value `json:"input,omitzero"`
	Result jsontext.Value `json:"result,omitzero"`
}

const runs = "runs"

// Key returns the key of a run's record. The record has the run's State as its
// Tag, and the run's Expires, so that other commits can check them.
func Key(org, id string) store.Key { return store.Key{Org: org, Collection: runs, ID: id} }

// encode returns r's record. It is not hashed, so it is not canonical: that
// would round large integers in Input and Result.
func encode(r Run) (store.Record, error) {
	// A title or a failure may quote somebody's input, whatever its encoding.
	value, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return store.Record{}, fmt.Errorf("encode run %s: %w", r.ID, err)
	}
	if len(value) > store.MaxValueBytes {
		return store.Record{}, refusal.New(refusal.LimitExceeded,
			"The run's record would take %d bytes, and the limit is %d.", len(value), store.MaxValueBytes).
			Then("Rehearse a smaller request.")
	}
	return store.Record{Key: Key(r.Org, r.ID), Tag: string(r.State), Expires: r.Expires, Value: value}, nil
}

func decode(record store.Record) (Run, error) {
	var r Run
	if err := canon.Decode(record.Value, Format, &r); err != nil {
		return Run{}, fmt.Errorf("read run %s: %w", record.ID, err)
	}
	return r, nil
}
