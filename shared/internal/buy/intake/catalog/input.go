package catalog

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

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

var (
	markupStart = regexp.MustCompile(`(?i)^\s*<(\?xml|!doctype|!--|[a-z][\w:.-]*(\s+[\w:-]+\s*=|\s*>\s*<)|(html|head|body|script|rss|feed|div|p)\b)`)
	preamble    = regexp.MustCompile("^(\\s*(```|//|#).*\n)+")
	declared    = regexp.MustCompile(`(?i)<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)`)
)

// decode is [text.Decode], except that XML or HTML which is not UTF-8 is read
// in the encoding that it declares.
func decode(data []byte) (s string, legacy int) {
	if s, legacy = text.Decode(data); legacy == 0 || !isMarkup(s) {
		return bareJSON(s), legacy
	}
	if m := declared.FindStringSubmatch(s[:min(len(s), 4096)]); m != nil {
		if encoding, name := charset.Lookup(m[1]); encoding != nil && !strings.HasPrefix(name, "utf") {
			if narrow, err := encoding.NewDecoder().Bytes(data); err == nil {
				return text.Decode(narrow)
			}
		}
	}
	return s, legacy
}

// bareJSON blanks the comment or the code fence with which JSON is often pasted.
func bareJSON(s string) string {
	before := preamble.FindString(s[:min(len(s), 4096)])
	if before == "" || !jsonview.Starts(s[len(before):]) {
		return s
	}
	return strings.Repeat("\n", strings.Count(before, "\n")) + strings.TrimRight(s[len(before):], "` \n")
}

func isMarkup(s string) bool { return markupStart.MatchString(s[:min(len(s), 4096)]) }

// Markup returns the file if it is XML or HTML, and else [ErrOtherFormat].
func (in *Input) Markup() (string, error) {
	if s, _ := in.Text(); isMarkup(s) {
		return s, nil
	}
	return "", ErrOtherFormat
}

// JSON returns the file if it is JSON, [ErrOtherFormat] if it does not start
// as JSON does, and else a refusal.
func (in *Input) JSON() (jsonview.Value, error) {
	if in.document.IsSet() {
		return in.document, nil
	}
	s, _ := in.Text()
	if !jsonview.Starts(s) {
		return in.document, ErrOtherFormat
	}
	var err *jsonview.Fault
	switch in.document, err = jsonview.Parse(s, 1); {
	case err == nil:
		return in.document, nil
	case err.Limit != "":
		return in.document, TooLarge(err.Line, err.Limit)
	}
	return in.document, Refuse(err.Line, "The catalog is not valid JSON: "+text.Clean(err.Cause)+".",
		"Check the commas, quotes and brackets there, or download it again.")
}

// Products returns the products of a shop's JSON: a list of them, or what
// stands under "products" or "product". Its errors are those of JSON.
func (in *Input) Products() (jsonview.Value, error) {
	v, err := in.JSON()
	return productsIn(v), err
}

func productsIn(v jsonview.Value) jsonview.Value {
	for key, member := range v.Members() {
		if key == "products" || key == "product" && member.IsObject() {
			return member
		}
		if key != "result" {
			continue
		}
		if reply := member.Get("structuredContent"); reply.IsObject() {
			return productsIn(reply) // It came over MCP.
		}
	}
	return v
}

// Headings returns the name, as [table.Split] gives it, of every cell that could be in a
// table's header. Its error is the refusal of a workbook that cannot be opened.
func (in *Input) Headings() (map[string]bool, error) {
	const longest = 100
	names := map[string]bool{}
	// Every row scores 0, so the search visits all of the candidates.
	_, err := in.Table(func(cells []string) int {
		if len(cells) < 2 {
			return 0
		}
		for _, cell := range cells {
			if cell != "" && (cell[0] < '0' || cell[0] > '9') && len(cell) <= longest {
				name, _ := table.Split(cell)
				names[name] = true
			}
		}
		return 0
	})
	if errors.Is(err, ErrOtherFormat) {
		return names, nil
	}
	return nil, err
}

// Table returns the table in a text or a workbook, as [table.File.Find] does.
// It returns [ErrOtherFormat] if there is none.
func (in *Input) Table(score func(cells []string) int) (t *table.Table, err error) {
	if in.sheets == nil {
		switch s, _ := in.Text(); {
		case table.IsWorkbook(in.Data):
			if in.sheets, err = table.Open(in.Data); err != nil {
				return nil, err
			}
		case jsonview.Starts(s) || isMarkup(s):
			return nil, ErrOtherFormat
		default:
			in.sheets = table.FromText(s)
		}
	}
	if t = in.sheets.Find(score); t == nil {
		return nil, ErrOtherFormat
	}
	return t, nil
}
