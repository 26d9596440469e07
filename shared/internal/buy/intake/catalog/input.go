package catalog

import (
	"errors"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/jsonview"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/table"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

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
	var err *jsonview.Error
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
