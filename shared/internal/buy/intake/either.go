package intake

import (
	"path"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// ReadEither reads a file as a catalog or as a shopping list, and returns the one that it is. If kind is empty, the answers
// about its columns decide. Without answers it is a catalog, unless it is clearly a list.
func ReadEither(file File, ref Ref, kind columns.Kind) (*catalog.Catalog, *list.List, error) {
	if kind == "" {
		kind = answeredKind(file, ref)
	}
	if kind == columns.List {
		l, err := ReadList(file.withAnswers(ref))
		return nil, l, err
	}
	c, err := ReadRef(file, ref, "")
	if kind == "" && err == nil && c.Reading != nil && len(c.Reading.Questions) > 0 {
		// A bill of materials with prices also reads as a catalog, with a question about its quantity column.
		if l, err := ReadList(file.withAnswers(ref)); err == nil && l.Evident && l.Reading != nil && len(l.Reading.Questions) == 0 {
			return nil, l, nil
		}
	}
	if kind == "" && err == nil {
		if l := pricedList(file, ref, c); l != nil {
			return nil, l, nil
		}
	}
	why := refusal.As(err)
	if kind == columns.Catalog || why == nil || why.Problems == nil || why.Problems[0].File == "" {
		return c, nil, err // A problem that names no file is with the settings.
	}
	l, listErr := ReadList(file.withAnswers(ref))
	isText := slices.Contains([]string{".txt", ".md"}, strings.ToLower(path.Ext(file.Label)))
	// If the catalog reader has no question to ask, the list reader's question is the more useful.
	if listErr == nil && (l.Evident || l.Narrow && isText || l.Uncounted && !slices.ContainsFunc(why.Problems, columns.IsQuestion)) {
		return nil, l, nil
	}
	return nil, nil, err
}

// answeredKind returns the kind of table that the column answers imply, or "".
func answeredKind(file File, ref Ref) columns.Kind {
	for _, meaning := range ref.Columns {
		switch inCatalog, inList := columns.Catalog.Knows(meaning), columns.List.Knows(meaning); {
		case inCatalog && !inList:
			return columns.Catalog
		case inList && !inCatalog:
			return columns.List
		}
	}
	layout, _ := file.Remembered()
	return layout.Kind
}

// withAnswers returns the file with the ref's column answers, if it has any.
func (f File) withAnswers(ref Ref) File {
	if ref.Columns != nil {
		f.Defaults.Columns = ref.Columns
	}
	return f
}
