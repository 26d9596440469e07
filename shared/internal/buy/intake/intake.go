// Package intake turns a request and its catalogs into a snapshot, and later checks whether the catalogs have changed. It opens
// no file and no connection: its caller does, through an [Opener].
package intake

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
)

// MaxFileBytes is the size limit of a catalog.
const MaxFileBytes = 64 << 20

// A Ref names a catalog as a request does.
type Ref = request.Ref

// A File is a catalog's bytes, and where they came from.
type File struct {
	// Note has its Name, Kind and Dated from the opener. Intake adds Hash and Offers.
	Note doc.CatalogNote
	// Label is how problems name the file, such as its path as it was typed.
	Label string
	Data  []byte
	// Cart is the shop's cart, if the file came from a shop whose cart a link can fill.
	Cart *doc.CartAddress
	// Checkout is that shop's UCP address, if it takes orders. With IDsOnly, it has no catalog and there is no Data.
	Checkout string
	IDsOnly  bool
	// Defaults come from the opener. The request's own settings override them.
	Defaults Options
}

// An Opener reads the catalog that a request names. A [*refusal.Error] from it
// is the request's fault, such as a file that does not exist. Any other error
// is a failure, and is returned as it is. Several calls may run at once.
type Opener func(ctx context.Context, ref Ref) (File, error)

// An Input is a request, with all that is needed to freeze it.
type Input struct {
	// Name is how problems name the request. Without one they go by Field.
	Name string
	// Data is YAML or JSON.
	Data []byte
	Now  time.Time
	// Timezone is the default for a request that names none.
	Timezone string
	// MaxValidFor is the operator's limit on valid_for, or 0 for none.
	MaxValidFor time.Duration
	// Within, if set, is how long approvers have. The report lasts that long,
	// and the order time is no earlier than the end of it.
	Within time.Duration
	Open   Opener
	// Ask is nil where no shop is asked. Every supplier then needs a catalog and typed terms.
	Ask Asker
	// OnlyRequest is for a caller that reads nothing of the snapshot but its request.
	// No shop is asked, and made-up offers stand in for those that would be.
	OnlyRequest bool
	// Recall is nil where no matches are remembered.
	Recall Recall
	// AllStock keeps stock figures even where they exceed what the request could use, for a buyer who may order more.
	AllStock bool
	// Shown, if set, corrects the catalogs with what an earlier purchase observed at the shops.
	Shown *observed.Overlay
}

// Recall returns the matches that people have confirmed or rejected for the items with some names.
type Recall func(ctx context.Context, items []string) ([]match.Answer, error)

func (recall Recall) answers(ctx context.Context, names map[string]bool) ([]match.Answer, error) {
	if recall == nil {
		return nil, nil
	}
	answers, err := recall(ctx, slices.Collect(maps.Keys(names)))
	if err != nil {
		return nil, fmt.Errorf("recall the confirmed matches: %w", err)
	}
	return answers, nil
}

// Frozen is the result of [Freeze].
type Frozen struct {
	Snapshot *doc.Snapshot
	// Bytes is the snapshot as it is stored.
	Bytes []byte
	// Catalogs is in the request's order.
	Catalogs []doc.CatalogNote
	Warnings []string
	// Asked is sorted, and has every shop that was given the destination.
	Asked  []doc.AskedShop
	Recipe Recipe
	// Layouts are the request's column answers, for the caller to remember.
	Layouts []columns.Layout
}
