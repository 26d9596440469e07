package request

import (
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// An addedList is kept until the end, since its warnings and problems depend on times and skip, which may be read later.
type addedList struct {
	*list.List
	name   string
	place  func(line int) refusal.Place
	faulty []list.SkippedLine
}

// AddList adds the lines of a list, or returns its questions. The faults of its lines come from [Request.ResolveItems].
// Place says where each of its lines stands.
func (r *Request) AddList(l *list.List, name string, place func(line int) refusal.Place) (problems []refusal.Problem) {
	for _, question := range l.Questions() {
		field := question.Field
		question.Place = place(question.Line)
		question.Field = field
		problems = append(problems, question)
	}
	if problems != nil {
		// Any line could change with the answers, so none is checked against the catalogs yet.
		r.LostItems = true
		return problems
	}
	b := &r.Basket
	for _, e := range l.Entries {
		b.lines = append(b.lines, line{Entry: e, place: place(e.Line)})
	}
	var passed []list.SkippedLine
	added := addedList{List: l, name: name, place: place}
	for _, s := range l.Skipped {
		switch {
		case s.Faulty:
			added.faulty = append(added.faulty, s)
		case s.Unwanted != "":
			b.unwanted = append(b.unwanted, s.Unwanted)
		default:
			passed = append(passed, s)
		}
	}
	for _, warning := range l.Warnings {
		b.Warnings = append(b.Warnings, name+": "+warning)
	}
	if passed != nil {
		b.Warnings = append(b.Warnings, name+": Skipped "+words.Count(len(passed), "line")+" with no item, starting with "+text.Quote(passed[0].Text)+". "+passed[0].Reason)
	}
	b.added = append(b.added, added)
	return nil
}

// finishLists says which quantities the lists give, and returns the problems of their faulty lines that are not skipped.
func (b *Basket) finishLists() (problems []refusal.Problem) {
	skips := map[string]bool{}
	for _, s := range b.skips {
		skips[text.Fold(s.name)] = true
	}
	for _, l := range b.added {
		if note := l.TotalNote(b.times); note != "" {
			b.Warnings = append(b.Warnings, l.name+": "+note)
		}
		var faulty []list.SkippedLine
		for _, s := range l.faulty {
			if at := slices.IndexFunc(s.Names, func(name string) bool { return skips[text.Fold(name)] }); at >= 0 {
				b.unwanted = append(b.unwanted, s.Names[at])
				continue
			}
			if s.Names != nil {
				s.Remedy += " To go without it, name it under skip in the request."
			}
			faulty = append(faulty, s)
		}
		problems = append(problems, problemsOf(faulty, l.place)...)
	}
	return problems
}

// maxAlike is the most lines with one remedy that get a problem each.
const maxAlike = 3

// problemsOf returns a problem for each faulty line, or a single one for many lines that have the same remedy.
func problemsOf(faulty []list.SkippedLine, place func(line int) refusal.Place) (problems []refusal.Problem) {
	alike, reported := map[string]int{}, map[string]bool{}
	for _, s := range faulty {
		alike[s.Remedy]++
	}
	for _, s := range faulty {
		if reported[s.Remedy] {
			continue
		}
		if alike[s.Remedy] > maxAlike {
			s.Reason += " There are " + words.Count(alike[s.Remedy]-1, "more line") + " like it."
			reported[s.Remedy] = true
		}
		problems = append(problems, refusal.Problem{Place: place(s.Line), Message: s.Reason, Remedy: s.Remedy})
	}
	return problems
}
