package store

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A call that returns one of these errors has changed nothing.
var (
	// ErrInvalid means that a name, range, query or commit is malformed.
	ErrInvalid = errors.New("invalid")
	// ErrTooLarge means that a commit is past one of the limits.
	ErrTooLarge = errors.New("too large")
)

// maxTextBytes bounds an object's path, each part of a key, and a tag.
const maxTextBytes = 1000

// Validate returns [ErrInvalid] unless o's path is a short, printable text
// that means the same in a bucket and in a folder: no part is empty, "." or
// "..", and only Name has slashes.
func (o Object) Validate() error {
	path := o.String()
	ok := validText(path) && !strings.ContainsFunc(path, unicode.IsControl) &&
		!strings.Contains(path, `\`) && !strings.Contains(o.Writer+o.Org, "/")
	for part := range strings.SplitSeq(path, "/") {
		ok = ok && part != "" && part != "." && part != ".."
	}
	if !ok {
		return fmt.Errorf("%w object name %q", ErrInvalid, path)
	}
	return nil
}

// Validate returns [ErrInvalid] if r has a negative part.
func (r Range) Validate() error {
	if r.Offset < 0 || r.Length < 0 {
		return fmt.Errorf("%w range of %d bytes from %d", ErrInvalid, r.Length, r.Offset)
	}
	return nil
}

// Validate returns [ErrInvalid] unless each part of k is short UTF-8 that is
// not empty. Org has no slash, so a back end may join it to Collection with one.
func (k Key) Validate() error {
	if !validCollection(k.Org, k.Collection) || k.ID == "" || !validText(k.ID) {
		return fmt.Errorf("%w key %q", ErrInvalid, k)
	}
	return nil
}

// Validate returns [ErrInvalid] if q is malformed.
func (q Query) Validate() error {
	if !validCollection(q.Org, q.Collection) || !validText(q.After) || q.Limit < 1 {
		return fmt.Errorf("%w query for %d records of %q after %q", ErrInvalid, q.Limit, q.Org+"/"+q.Collection, q.After)
	}
	return nil
}

// ValidateCommit returns [ErrInvalid] or [ErrTooLarge] for a commit that no
// back end may attempt.
func ValidateCommit(checks []Check, writes []Write) error {
	checked := make(map[Key]bool, len(checks))
	for _, c := range checks {
		if err := addKey(checked, c.Key, c.Tag); err != nil {
			return fmt.Errorf("check: %w", err)
		}
		if c.Test < Absent || c.Test > Unexpired {
			return fmt.Errorf("%w test %d on %s", ErrInvalid, c.Test, c.Key)
		}
	}
	written := make(map[Key]bool, len(writes))
	keys, size := len(checked), 0
	for _, w := range writes {
		if err := addKey(written, w.Key, w.Tag); err != nil {
			return fmt.Errorf("write: %w", err)
		}
		if !checked[w.Key] {
			keys++
		}
		if w.Delete {
			continue
		}
		if len(w.Value) > MaxValueBytes {
			return fmt.Errorf("value of %s is %w: %d bytes, limit %d", w.Key, ErrTooLarge, len(w.Value), MaxValueBytes)
		}
		size += len(w.Value)
	}
	if keys > MaxCommitKeys {
		return fmt.Errorf("commit is %w: %d keys, limit %d", ErrTooLarge, keys, MaxCommitKeys)
	}
	if size > MaxCommitBytes {
		return fmt.Errorf("commit is %w: %d bytes, limit %d", ErrTooLarge, size, MaxCommitBytes)
	}
	return nil
}

// addKey adds a well-formed key to seen, which must not hold it yet.
func addKey(seen map[Key]bool, key Key, tag string) error {
	if err := key.Validate(); err != nil {
		return err
	}
	if !validText(tag) {
		return fmt.Errorf("%w tag for %s", ErrInvalid, key)
	}
	if seen[key] {
		return fmt.Errorf("%w second use of %s", ErrInvalid, key)
	}
	seen[key] = true
	return nil
}

func validCollection(org, collection string) bool {
	return org != "" && validText(org) && !strings.Contains(org, "/") &&
		collection != "" && validText(collection)
}

func validText(s string) bool { return len(s) <= maxTextBytes && utf8.ValidString(s) }
