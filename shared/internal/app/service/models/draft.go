package models

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/draft"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

const (
	checkSentence = "One tent and two lanterns by Friday 6 PM, under $200"
	sayIt         = "Say what you need, by when and for how much, such as: " + checkSentence + "."
)

// A Sentence is a purchase as somebody would say it.
type Sentence struct {
	Sentence string `json:"sentence" maxLength:"2000"`
	Timezone string `json:"timezone,omitzero" maxLength:"100" doc:"In which its times are meant; the server's, if absent"`
}

// Drafted is a request to confirm, and what drafting it cost.
type Drafted struct {
	Draft   draft.Draft `json:"draft"`
	Request string      `json:"request" doc:"The draft as YAML"`
	Model   string      `json:"model"`
	Usage   usage.Bill  `json:"usage"`
}

// Draft has a model read a sentence as a request. Nothing is frozen.
func (s *Service) Draft(ctx context.Context, who auth.Principal, in Sentence) (Drafted, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return Drafted{}, err
	}
	drafted, _, err := s.draft(ctx, who, in, "")
	return drafted, err
}

// draft also returns the provider's message about a failure, which is for an operator alone.
// If checked names a model, only that one is asked, and it must fetch the sentence with a tool.
func (s *Service) draft(ctx context.Context, who auth.Principal, in Sentence, checked string) (_ Drafted, detail string, err error) {
	work := draft.Work{Sentence: strings.TrimSpace(in.Sentence), Now: s.Now().Truncate(time.Second), Timezone: cmp.Or(in.Timezone, s.Timezone, "UTC")}
	zone, fault := value.Zone(work.Timezone)
	switch {
	case !s.HasModel():
		return Drafted{}, "", NoModel()
	case work.Sentence == "" || !utf8.ValidString(work.Sentence) || utf8.RuneCountInString(work.Sentence) > draft.MaxSentence:
		return Drafted{}, "", refusal.New(refusal.InvalidInput, "A sentence must have from 1 to %d characters of UTF-8.", draft.MaxSentence).Then(sayIt)
	case fault != nil:
		return Drafted{}, "", refusal.New(refusal.InvalidInput, "%s", fault.Say("time zone", work.Timezone)).Then("%s", fault.Remedy)
	}
	work.Timezone = zone.String()
	var models []string
	if checked != "" {
		models, work.Fetch = []string{checked}, true
	}
	outcome, bill, err := Ask[draft.Outcome](ctx, s, who.Org, work, draft.OutcomeFormat, models...)
	drafted := Drafted{Model: outcome.Model, Usage: bill}
	switch {
	case err != nil:
		return drafted, "", err
	case outcome.Reading == nil:
		remedy := "Try again, or write the request yourself. \"rehearsal model check\" tests the model."
		if bill.Charged > 0 {
			remedy += " This try took " + bill.Charged.String() + " from the allowance."
		}
		return drafted, outcome.Detail, refusal.New(refusal.RunFailed, "%.1000s", cmp.Or(outcome.Failure, "The model did not finish.")).Then("%s", remedy)
	}
	if drafted.Draft, err = draft.Read(work, *outcome.Reading); err == nil && len(drafted.Draft.Items) == 0 {
		err = refusal.New(refusal.InvalidInput, "The model found nothing to buy in that sentence.").Then(sayIt)
	}
	drafted.Request = drafted.Draft.YAML(nil)
	return drafted, "", err
}

// A ModelCheck is the result of testing a model on one small task.
type ModelCheck struct {
	Model   string     `json:"model"`
	OK      bool       `json:"ok"`
	Problem string     `json:"problem,omitzero"`
	Usage   usage.Bill `json:"usage"`
}

// CheckModel has one model fetch a known sentence with a tool and then read it, on the allowance.
// That tests its credentials, its use of tools, its usage figures, and that its provider takes a second turn.
func (s *Service) CheckModel(ctx context.Context, who auth.Principal, name string) (ModelCheck, error) {
	switch err := s.allowOperator(who); {
	case err != nil:
		return ModelCheck{}, err
	case !s.HasModel():
		return ModelCheck{}, NoModel()
	case !slices.ContainsFunc(s.config.Settings.Models, func(m usage.Model) bool { return m.Name == name }):
		return ModelCheck{}, refusal.New(refusal.NotFound, "No model is called %.200q.", name).Then("\"rehearsal model\" lists them.")
	}
	drafted, detail, err := s.draft(ctx, who, Sentence{Sentence: checkSentence}, name)
	check := ModelCheck{Model: name, Usage: drafted.Usage}
	switch why, d := refusal.As(err), drafted.Draft; {
	case why != nil && why.Code == refusal.RunFailed:
		check.Problem = strings.TrimSpace(why.Message + " " + detail)
	case why != nil:
		check.Problem = why.Error()
	case err != nil:
		return ModelCheck{}, err
	case len(d.Items) != 2 || d.Items[0].Quantity+d.Items[1].Quantity != 3 || d.Budget != "200.00 USD" || !strings.HasSuffix(d.Deadline, "18:00"):
		check.Problem = "It answered, but misread the sentence: " + checkSentence + "."
	case check.Usage.Charged > check.Usage.Cost && check.Usage.Charged == s.config.Settings.Reserve:
		check.Problem = "A call gave no usage figures, and a run with such a call is charged its whole reservation."
	default:
		check.OK = true
	}
	return check, nil
}
