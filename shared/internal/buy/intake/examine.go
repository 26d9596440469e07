package intake

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// An Examination is a trial reading of a file, which shows its columns even if it cannot be read.
type Examination struct {
	Kind columns.Kind
	// Reading is nil if the file is not a table.
	Reading *columns.Reading
	// Count is the number of offers or items that were read.
	Count int
	// Problems stop the whole file, or some of its rows. They leave out the reading's questions.
	Problems []refusal.Problem
}

const maxRowProblems = 5

// Examine reads a file as the given kind of table, or as the kind that it seems to be. Bad input is reported in the result, and
// never as an error.
func Examine(file File, ref Ref, kind columns.Kind) (Examination, error) {
	c, l, err := ReadEither(file, ref, kind)
	var e Examination
	switch refused := refusal.As(err); {
	case c != nil:
		e = examineCatalog(c)
	case l != nil:
		e = examineList(l)
	case refused != nil:
		e.Kind = cmp.Or(kind, answeredKind(file, ref), columns.Catalog)
		e.Reading = refusedReading(file, ref, e.Kind)
		for _, p := range refused.Problems {
			if !columns.IsQuestion(p) {
				e.Problems = append(e.Problems, p)
			}
		}
	default:
		return e, err
	}
	if e.Reading == nil && c == nil {
		e.Reading = unreadTable(file.withAnswers(ref), e.Kind, l != nil)
	}
	return e, nil
}

func examineCatalog(c *catalog.Catalog) Examination {
	faults := catalog.Faults(c.Skipped)
	return Examination{Kind: columns.Catalog, Reading: c.Reading, Count: len(c.Offers), Problems: faults[:min(len(faults), maxRowProblems)]}
}

func examineList(l *list.List) Examination {
	summed := l.Summed()
	e := Examination{Kind: columns.List, Reading: l.Reading, Count: len(summed.Items)}
	for _, skip := range summed.Skipped {
		if skip.Faulty && len(e.Problems) < maxRowProblems {
			e.Problems = append(e.Problems, refusal.Problem{Place: refusal.Place{Line: skip.Line}, Message: skip.Reason, Remedy: skip.Remedy})
		}
	}
	return e
}

func refusedReading(file File, ref Ref, kind columns.Kind) *columns.Reading {
	in, err := optionsOf(file, ref, "").input(file)
	if err != nil || kind != columns.Catalog {
		return nil
	}
	in.Columns, _ = file.withAnswers(ref).Defaults.answersFor(in, kind)
	_, _ = recognise(in) // Its refusal is known already.
	if in.Reading != nil {
		in.Reading.Answers = in.Columns
	}
	return in.Reading
}

// unreadTable returns the table of a file in which no reader knew a header, so
// that a person can say what its columns mean. It returns nil if there is none.
func unreadTable(file File, kind columns.Kind, readAsLines bool) *columns.Reading {
	if len(file.Data) > MaxFileBytes {
		return nil
	}
	in := &catalog.Input{Data: file.Data}
	if in.RefuseBinary() != nil {
		return nil
	}
	t, err := in.Table(countWords)
	// In lines of text, a comma here and there does not make a table.
	if err != nil || readAsLines && len(t.Above) > 0 {
		return nil
	}
	reading := columns.NewReading(kind, t.PastPlaceholders())
	reading.Answers = file.Defaults.Columns
	for i, meaning := range reading.Answers.For(reading.Header) {
		reading.Meanings[i] = cmp.Or(meaning, columns.Ignore)
	}
	return reading
}

// countWords scores a row as a header: the number of cells that begin with a letter, or 0 if fewer than two do.
func countWords(cells []string) (n int) {
	for _, cell := range cells {
		if strings.IndexFunc(cell, unicode.IsLetter) == 0 {
			n++
		}
	}
	if n < 2 {
		return 0
	}
	return n
}
