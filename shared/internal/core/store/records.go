package store

import (
	"context"
	"fmt"
	"time"
)

// Every back end enforces the same limits, which are set by DynamoDB's.
const (
	MaxValueBytes  = 350 << 10 // one record's value
	MaxCommitBytes = 3 << 20   // all the values of one commit
	MaxCommitKeys  = 100       // distinct keys that one commit checks or writes
)

// The key attributes of a DynamoDB table of records. They are here, and not in
// package dynamo, so that deploy can export them without linking the AWS SDK.
const (
	PartitionKey = "pk"
	SortKey      = "sk"
)

// A Key names a record. The records of one Org and Collection are listed
// together, in byte order of ID.
type Key struct{ Org, Collection, ID string }

func (k Key) String() string { return k.Org + "/" + k.Collection + "/" + k.ID }

// A Record is a value with the two attributes that a [Check] can test.
type Record struct {
	Key
	// Tag stands for the value in checks: a hash, a version or a state.
	Tag string
	// Expires, to the millisecond, is what [Unexpired] tests.
	// Nothing is ever deleted because of it. The zero time is never.
	Expires time.Time
	Value   []byte
}

// A Test is what a [Check] demands of a record.
type Test int

// The tests.
const (
	Absent    Test = iota + 1 // no record has the key
	HasTag                    // the record exists, with the check's Tag
	Unexpired                 // the record exists, and the store's clock is before its Expires
)

// A Check is a condition on a commit. A commit checks a key at most once.
type Check struct {
	Key  Key
	Test Test
	Tag  string
}

// A Write stores a record, or deletes the one with its key.
// A commit writes a key at most once.
type Write struct {
	Record
	Delete bool
}

// A CheckError names the first check, in the order given, that did not hold.
type CheckError struct{ Check Check }

func (e *CheckError) Error() string { return fmt.Sprintf("check on %s did not hold", e.Check.Key) }

// A Query selects a page of one collection.
type Query struct {
	Org, Collection string
	After           string // the ID after which to start, in the query's direction
	Limit           int    // at least 1
	Descending      bool
}

// A Page is part of a collection. It may be shorter than the limit
// without being the last.
type Page struct {
	Records []Record
	Next    string // After for the next page; empty when there is none
}

// Records is transactional storage. Every read sees every finished commit.
type Records interface {
	Get(ctx context.Context, key Key) (Record, error)

	List(ctx context.Context, q Query) (Page, error)

	// Commit makes all the writes if all the checks hold at that moment.
	// Otherwise it writes nothing and returns a *CheckError. After any other
	// error the commit may or may not have happened: read to find out.
	Commit(ctx context.Context, checks []Check, writes []Write) error
}
