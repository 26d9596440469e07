package request

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/form"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// maxAnswers is well above the width of any table that a person would describe.
const maxAnswers = 300

// readColumns reads what a request says that the headings of a catalog or a list mean.
func (r *reader) readColumns(f form.Field, kind columns.Kind) columns.Answers {
	entries, _ := r.Pairs(f, "Write it as {Case Pack: pack, Notes: ignore}.")
	if len(entries) == 0 {
		return nil
	}
	if len(entries) > maxAnswers {
		r.Report(f, "There are more columns than the limit of 300.", "Name only those that are misread or asked about.")
		return nil
	}
	answers := columns.Answers{}
	for _, entry := range entries {
		written := r.requiredName(entry, "It is not said what the column "+text.Quote(entry.Key)+" means.", "Write its meaning, or ignore.")
		meaning := columns.MeaningName(written)
		if written != "" && !kind.Knows(meaning) {
			message, remedy := kind.Unknown(written)
			r.Report(entry, message, remedy)
		}
		answers[entry.Key] = meaning
	}
	return answers
}
