package apply

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
)

// A CutOffError is the failure of a worker, with what that worker knew. It may know more
// than the journal does, such as a merchant's confirmation that could not be stored.
type CutOffError struct {
	Facts *receipt.Facts
	Err   error
}

func (e *CutOffError) Error() string { return e.Err.Error() }

func (e *CutOffError) Unwrap() error { return e.Err }

// cutOff returns err, if there is one, with the facts of the journal as this worker has it. It reads nothing from the store.
func (b *book) cutOff(plan *doc.Plan, err error) error {
	if err == nil {
		return nil
	}
	entries := b.entries
	if last := len(entries) - 1; b.unwritten && entries[last].Kind == doc.Pay {
		entries = entries[:last] // A payment is sent only once its line is stored.
	}
	facts, wrong := receipt.ReadFacts(plan, entries)
	if wrong != nil {
		return err
	}
	return &CutOffError{facts, err}
}
