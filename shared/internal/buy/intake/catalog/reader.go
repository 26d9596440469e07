package catalog

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A Reader reads one format. It returns [ErrOtherFormat] for a file that is
// not in it, and an error from [Refuse] or [TooLarge] for one that is but
// cannot be read at all. A row that cannot be read is a [Skip].
type Reader func(in *Input) (*Catalog, error)

// ErrOtherFormat passes a file on to the next [Reader].
var ErrOtherFormat = errors.New("the file is in another format")

// An Input is a file, and what its reader is told about it.
type Input struct {
	// Name is the file's own, with no folder.
	Name string
	Data []byte
	// Supplier and Currency, an ISO 4217 code, are the defaults for rows that name none.
	Supplier, Currency string
	// Budget is the code of the budget's currency, or "". It is a last resort,
	// and says which dollar "$" is.
	Budget   string
	Notation value.Notation
	// Columns says what headings mean, and overrides what a reader would detect.
	Columns columns.Answers
	// Reading is set by a reader that takes the file for a table, even if it then refuses it.
	Reading *columns.Reading

	decoded  bool
	text     string
	legacy   int
	document jsonview.Value
	sheets   *table.File
}

// Text returns the file as [text.Decode] does, which it runs only once.
// A workbook has no text.
func (in *Input) Text() (s string, legacy int) {
	if !in.decoded && !table.IsWorkbook(in.Data) {
		in.text, in.legacy = decode(in.Data)
	}
	in.decoded = true
	return in.text, in.legacy
}

// DefaultSupplier returns the supplier of a file that names none: the one that
// was given, or else the file's name without its ending.
func (in *Input) DefaultSupplier() string {
	return cmp.Or(in.Supplier, text.Clean(strings.TrimSuffix(in.Name, path.Ext(in.Name))), "shop")
}

// Refuse returns the refusal of a whole file, for a fault at a line or at 0.
func Refuse(line int, message, remedy string) error {
	return refuse(refusal.InvalidInput, line, message, remedy)
}

// TooLarge returns the refusal of a file that is past a limit, such as "64 MiB".
func TooLarge(line int, limit string) error {
	return refuse(refusal.LimitExceeded, line, "The catalog is past the limit of "+limit+".", "Split it, or keep only the products that matter.")
}

func refuse(code refusal.Code, line int, message, remedy string) error {
	e := refusal.New(code, "The catalog cannot be read.")
	e.Problems = []refusal.Problem{{Place: refusal.Place{Line: line}, Message: message, Remedy: remedy}}
	return e
}
