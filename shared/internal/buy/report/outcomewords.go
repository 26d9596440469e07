package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// This file says how a plan fared, in a shopper's words: a condition with disruptions is a mishap.

// Robustness says through how many mishaps a plan still delivers: those of the stress
// conditions, or else the required ones. It is empty if the plan fails even as quoted.
func Robustness(request *doc.Summary, p *doc.PlanReport) string {
	if slices.ContainsFunc(p.Results, func(r doc.Result) bool { return r.Condition == doc.AsQuoted && r.Outcome != doc.Met }) || p.Arrival == nil {
		return ""
	}
	met, tried := p.Stress.Met, p.Stress.Total()
	if tried == 0 {
		met, tried = p.Required.Met-1, p.Required.Total()-1
	}
	if tried == 0 {
		return "We tried it with no mishap."
	}
	// A mishap counts as survived although an optional item is lost in it.
	optional := 0
	for _, item := range request.Items {
		if item.Optional {
			optional++
		}
	}
	subject := "It"
	switch {
	case optional == len(request.Items) && optional-len(p.LeftOut) > 1:
		subject = "At least some of it"
	case optional < len(request.Items) && optional > len(p.LeftOut):
		subject = "All that is not optional"
	}
	return subject + " still arrives in time in " + ofTheMishaps(met, tried) + " we tried."
}

// MustPass says what a report's required conditions are. The report must have a plan.
func MustPass(r *doc.Report) string {
	const mostNamed = 4
	var mishaps []string
	for _, result := range Ranked(r)[0].Results {
		if result.Condition != doc.AsQuoted && len(mishaps) < mostNamed {
			mishaps = append(mishaps, "if "+clause(result.What))
		}
	}
	if more := r.Coverage.Required - 1 - len(mishaps); more > 0 {
		mishaps = append(mishaps, "in "+words.Count(more, "more mishap"))
	}
	text := "To qualify, a plan must arrive in time and within budget if nothing goes wrong"
	if len(mishaps) > 0 {
		text += ", and also " + words.Several(mishaps, "mishap")
	}
	return text + "."
}

// ofTheMishaps returns "18 of the 19 mishaps", or "all 19 mishaps".
func ofTheMishaps(met, tried int) string {
	switch {
	case met == 1 && tried == 1:
		return "the one mishap"
	case met == 2 && tried == 2:
		return "both mishaps"
	case met == tried:
		return "all " + words.Count(tried, "mishap")
	case met == 0:
		return "none of the " + words.Count(tried, "mishap")
	}
	return words.Number(met) + " of the " + words.Count(tried, "mishap")
}

// failing says, as a verb phrase, why a plan does not qualify.
func failing(s *doc.Snapshot, p *doc.PlanReport, asQuoted *doc.Cell) string {
	switch why := shortfall(s, p, asQuoted); {
	case why != "":
		return why
	case p.StrayedIn != "":
		return "was not followed in its rehearsal"
	}
	return "belongs to a run whose evidence is incomplete"
}

// shortfall says, as a verb phrase, why a plan misses a required condition, if it does.
func shortfall(s *doc.Snapshot, p *doc.PlanReport, asQuoted *doc.Cell) string {
	if p.Required.Met == p.Required.Total() {
		return ""
	}
	switch worst := p.Results[0]; {
	case asQuoted.Outcome == doc.Stopped || asQuoted.Outcome == doc.Missed:
		return failsAsQuoted(s, p, asQuoted)
	case worst.Outcome == doc.Unverified:
		return "has " + words.Count(p.Required.Unverified, "test") + " that could not be verified"
	default:
		text := "fails if " + clause(worst.What)
		if more := p.Required.Total() - p.Required.Met - 1; more > 0 {
			text += ", and in " + words.Count(more, "more mishap") + " that it must survive"
		}
		return text
	}
}

// failsAsQuoted says, as a verb phrase, why a plan fails although nothing goes wrong.
func failsAsQuoted(s *doc.Snapshot, p *doc.PlanReport, cell *doc.Cell) string {
	late := func(verb string, at calendar.Instant) string { return verb + " " + s.Say(at) + ", after the deadline" }
	if p.Arrival != nil && calendar.InstantOf(*p.Arrival) > s.Request.Deadline {
		return late("arrives", calendar.InstantOf(*p.Arrival))
	}
	if p.Quoted > s.Request.Budget {
		text := "is " + s.Currency.Format(p.Quoted-s.Request.Budget) + " over budget"
		if p.Quoted > money.Max {
			text = "is far over budget"
		}
		faults := []string{text}
		if supplier, item := firstShortage(s, p); item != "" {
			faults = append(faults, "needs more of "+item+" than "+supplier+" has in stock")
		}
		var last calendar.Instant
		for _, o := range p.Orders {
			last = max(last, calendar.InstantOf(o.Arrives))
		}
		if last > s.Request.Deadline {
			faults = append(faults, late("would arrive", last))
		}
		return words.List(faults)
	}
	if n := slices.IndexFunc(cell.Causes, func(c doc.Cause) bool { return c.Kind == doc.Stop }); n >= 0 {
		return "cannot be bought: " + verify.SayFailure(&cell.Causes[n], s.Currency)
	}
	return "fails even if nothing goes wrong: " + strings.TrimSuffix(clause(cell.Why), ".")
}

func firstShortage(s *doc.Snapshot, p *doc.PlanReport) (supplier, item string) {
	ordered := map[*doc.Offer]int64{}
	for _, o := range p.Orders {
		for _, line := range o.Lines {
			offer := s.Source.Supplier(o.Supplier).Offer(line.Offer)
			if ordered[offer] += line.Quantity; offer.Stock != nil && ordered[offer] > *offer.Stock {
				return o.Supplier, line.Item
			}
		}
	}
	return "", ""
}

func drawbacks(s *doc.Snapshot, r *doc.PlanReport, asQuoted *doc.Cell, condition func(id string) *doc.Condition) []string {
	var list []string
	add := func(format string, args ...any) { list = append(list, fmt.Sprintf(format, args...)) }
	if r.StrayedIn != "" {
		add("The buyer leaves the plan in the test %s, whose story says where.", r.StrayedIn)
	}
	if why := shortfall(s, r, asQuoted); why != "" {
		add("It %s.", why)
	}
	if half := r.HalfBoughtIn; half != nil {
		add("It is left half bought in %s of our tests: if %s, %s is spent without %s.", words.Number(r.HalfBought),
			clause(condition(half.Condition).Say(s.Currency)), s.Currency.Format(half.Spend), words.SeveralOf(half.UnboughtItems, half.UnboughtCount, "item"))
	}
	if len(r.SinglePoints) > 0 {
		add("It cannot do without %s.", words.Several(singlePoints(r.SinglePoints), "source"))
	}
	list = append(list, surplusDrawbacks(r)...)
	if says := sayUnquoted(r); says != "" {
		add("%s", says)
	}
	if len(r.Untaxed) > 0 {
		add("Prices from %s: tax not included.", words.Several(r.Untaxed, "supplier"))
	}
	return list
}

// singlePoints names each supplier that is needed whole, and each item that is needed from another.
func singlePoints(points []doc.SinglePoint) []string {
	var names []string
	whole := map[string]bool{}
	for _, point := range points {
		if point.Item == "" && !whole[point.Supplier] {
			names, whole[point.Supplier] = append(names, point.Supplier), true
		}
	}
	for _, point := range points {
		if !whole[point.Supplier] {
			names = append(names, point.Supplier+"'s "+point.Item)
		}
	}
	return names
}

// clause undoes [doc.Sentence].
func clause(sentence string) string {
	if sentence == "" {
		return ""
	}
	for _, ours := range [...]string{"The reply ", "The payment", "The order ", "The rise ", "The buyer ", "Each payment", "Nothing goes "} {
		if strings.HasPrefix(sentence, ours) {
			return strings.ToLower(sentence[:1]) + sentence[1:]
		}
	}
	return sentence
}
