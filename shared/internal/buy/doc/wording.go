package doc

import "github.com/rehearsal/rehearsal/shared/internal/core/canon"

// This file says which fields of the evidence are sentences. Every other field is a fact.
//
// To check a stored document, a checker works it out again, copies the stored sentences into it with TakeWording, and
// compares the bytes. So a changed fact fails, and a sentence may be worded in any way. A new sentence must be added
// here, and what it says must also stand in a field that is a fact.

// TakeWording gives c the sentences of another record of the same cell.
func (c *Cell) TakeWording(from *Cell) {
	TakeSentence(&c.Why, from.Why)
	TakeSentence(&c.Strayed, from.Strayed)
	TakeSentence(&c.Unbought, from.Unbought)
}

// Reworded gives r the sentences of a stored record of the same report, and returns r's stored form.
func (r *Report) Reworded(stored []byte) ([]byte, error) {
	var from Report
	if err := canon.Decode(stored, ReportFormat, &from); err != nil {
		return nil, err
	}
	r.TakeWording(&from)
	return canon.Marshal(r)
}

// TakeWording gives r the sentences of another record of the same report.
func (r *Report) TakeWording(from *Report) {
	TakeSentence(&r.Answer, from.Answer)
	// Advice and Remedies are not taken: they are copied from the stored plans, so no release words them anew.
	r.TradeOffs, r.Sources, r.Notes, r.NotTested = from.TradeOffs, from.Sources, from.Notes, from.NotTested
	if r.Model != nil && from.Model != nil {
		TakeSentence(&r.Model.Says, from.Model.Says)
	}
	inPairs(r.Plans, from.Plans, (*PlanReport).takeWording)
}

func (p *PlanReport) takeWording(from *PlanReport) {
	TakeSentence(&p.Name, from.Name)
	p.Drawbacks = from.Drawbacks
	TakeSentence(&p.Robustness, from.Robustness)
	TakeSentence(&p.WhyNot, from.WhyNot)
	TakeSentence(&p.ExtrasSays, from.ExtrasSays)
	TakeSentence(&p.GapSays, from.GapSays)
	takeSentences(p.LeftOutSays, from.LeftOutSays)
	takeSentences(p.Fallbacks, from.Fallbacks)
	inPairs(p.Results, from.Results, (*Result).takeWording)
	inPairs(p.Groups, from.Groups, func(to, from *Group) {
		TakeSentence(&to.Title, from.Title)
		to.Example.takeWording(&from.Example)
	})
	inPairs(p.BreakingPoints, from.BreakingPoints, func(to, from *BreakingPoint) { TakeSentence(&to.Says, from.Says) })
}

func (r *Result) takeWording(from *Result) {
	TakeSentence(&r.What, from.What)
	TakeSentence(&r.Why, from.Why)
}

// TakeSentence replaces a sentence by another wording of it. Whether there is a sentence at all is a fact, so nothing
// is copied if either is empty.
func TakeSentence(to *string, from string) {
	if *to != "" && from != "" {
		*to = from
	}
}

func takeSentences(to, from []string) {
	inPairs(to, from, func(to, from *string) { TakeSentence(to, *from) })
}

// inPairs calls take for the entries that two lists have at the same position.
// The length of to does not change, since that is a fact.
func inPairs[T any](to, from []T, take func(to, from *T)) {
	for i := range min(len(to), len(from)) {
		take(&to[i], &from[i])
	}
}
