package purchases

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/observed"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/buy/rest"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
)

// A remainder is what freezing a rest needs besides its request. A rest is a run that buys what a purchase still lacks, and a
// family is a first purchase with its rests.
type remainder struct {
	family *apply.Family
	shown  *observed.Overlay
	// unknown is as [rest.Family.Shown] gives it.
	unknown map[string]string
}

// remainderOf reads a family that is to have a further rest, or says why it can have none.
func (s *Service) remainderOf(ctx context.Context, org, first string, without []string) (*remainder, error) {
	f, err := s.journals().Family(ctx, org, first)
	if err != nil {
		return nil, err
	}
	if t := f.Tally; t.Applying != "" {
		return nil, refusal.New(refusal.NotReady, "Run %s has not finished buying, so what is missing is not known yet.", t.Applying).
			Then("Let it finish, or carry on with: rehearsal apply %s", t.Applying)
	} else if !t.Missing() {
		return nil, t.NothingMissing()
	}
	r := &remainder{family: f}
	r.shown, r.unknown = f.Shown(calendar.InstantOf(s.Now()))
	r.shown.Without = without
	return r, f.CheckRestLimit()
}

// narrowToRest cuts next, the request of the run under sub.Again, down to what is still missing. It does so if sub asks for the
// rest, or if that run is a rest itself.
func (s *Service) narrowToRest(ctx context.Context, org string, sub Submission, next *resolvedRequest) error {
	journals := s.journals()
	link, err := journals.Link(ctx, org, sub.Again)
	if err != nil {
		return err
	}
	isRest := link != nil && link.Rest
	if !isRest && !sub.Rest {
		return checkPlain(sub.Without)
	}
	begun, err := journals.Begun(ctx, org, sub.Again)
	if err != nil {
		return err
	}
	if !isRest && !begun {
		return noPurchase(sub.Again, link)
	}
	first, spentBefore := sub.Again, money.Amount(0)
	if isRest {
		first, spentBefore = link.First, link.Spent
	}
	next.Rest, next.Without = true, mergeNames(next.Without, sub.Without)
	if next.remainder, err = s.remainderOf(ctx, org, first, next.Without); err != nil {
		return err
	}
	earlier, err := s.frozenSnapshot(ctx, org, sub.Again)
	if err != nil {
		return err
	}
	f := next.remainder.family
	items, budget := earlier.Request.Items, earlier.Request.Budget
	// A rest that could still be bought keeps what a person has changed in it, unless they ask for the rest anew.
	if sub.Rest || begun || f.Tally.Outdated(sub.Again, link) != nil {
		items, budget = f.Items(f.Tally, earlier), spentBefore+budget-f.Tally.Spent()
		next.Plans = nil // An assistant's plans were for other quantities.
	}
	if budget <= 0 && sub.Amend.Budget == "" {
		return noMoneyLeft(f.Tally, earlier.Currency, sub.Again)
	}
	if begun {
		next.Within = sub.Within // The request for approval was for the purchase that has been made.
	}
	to := f.Tally.Address.Latest
	if !begun {
		to = f.Tally.Address.After(earlier.Request.Destination)
	}
	return s.restateRest(next, earlier, items, max(budget, 1), to)
}

// checkRestTerms refuses a rest with another currency or destination, before any shop is given the address.
func (sub *resolvedRequest) checkRestTerms(now time.Time) error {
	if sub.remainder == nil {
		return nil
	}
	r, problems := request.Read("", sub.Request, request.Defaults{Now: now, Timezone: sub.Timezone})
	if len(problems) > 0 {
		return nil // The freeze reports them, and asks no shop.
	}
	f := sub.remainder.family
	return f.CheckHeading(f.Tally, r.Currency, r.Destination)
}

func checkPlain(without []string) error {
	if len(without) == 0 {
		return nil
	}
	return refusal.New(refusal.InvalidInput, "Suppliers can be left out only of a rest.").
		Then("Ask for the rest of a run that was applied, or take the supplier out of the request.")
}

func noPurchase(id string, link *rest.Link) error {
	why := refusal.New(refusal.InvalidInput, "Run %s has not been applied, so it has no rest.", id)
	if link != nil {
		return why.Then("Run %s is the one that is partly bought: rehearsal again %s --rest", link.First, link.First)
	}
	return why.Then("Apply it, or rehearse all of it again with: rehearsal again %s", id)
}

func noMoneyLeft(t *rest.Tally, c money.Currency, id string) error {
	var problems refusal.Problems
	problems.Add(refusal.Place{Field: "budget"}, "No money is left for the rest, since "+c.Format(t.Spent())+" is paid or may be.", "Give the rest a budget of its own.")
	return refusal.As(problems.Err()).Then("To do so: rehearsal again %s --rest --budget AMOUNT", id)
}

// mergeNames returns the names of two lists, each once.
func mergeNames(names, more []string) []string {
	for _, name := range more {
		if name = text.Clean(name); !slices.ContainsFunc(names, func(other string) bool { return text.Fold(other) == text.Fold(name) }) {
			names = append(names, name)
		}
	}
	return names
}

// restateRest rewrites the request behind an earlier snapshot for some items, a budget and a destination.
// Its lists are not read again, and a deadline such as "friday" stays the day that it was.
func (s *Service) restateRest(sub *resolvedRequest, earlier *doc.Snapshot, items []doc.Item, budget money.Amount, to doc.Destination) error {
	edited, err := request.Edit(sub.Request)
	if err != nil {
		return err
	}
	gone := func(name string) bool {
		return name != "" && !slices.ContainsFunc(items, func(item doc.Item) bool { return item.Name == name })
	}
	edited.DropIdle(earlier, gone, sub.Without...)
	edited.SetItems(items, 1)
	if listsItems(&earlier.Request) {
		delete(edited, "title") // Without one, the rest is called by its own items.
	}
	asked, zone := &earlier.Request, earlier.Zone("")
	edited["budget"] = request.WrittenBudget(budget, earlier.Currency)
	if to != asked.Destination {
		edited["destination"] = to
	}
	edited["timezone"] = asked.Timezone
	edited["deadline"] = request.Exactly(asked.Deadline, zone)
	if was, _ := request.Read("", sub.Request, request.Defaults{Now: s.Now(), Timezone: asked.Timezone}); was.OrderNow || asked.OrderAt <= calendar.InstantOf(s.Now()) {
		delete(edited, "order_at")
	} else {
		edited["order_at"] = request.Exactly(asked.OrderAt, zone)
	}
	sub.Files = slices.DeleteFunc(sub.Files, func(a catalogs.Attachment) bool { return a.Catalog == "" })
	sub.Request, err = edited.JSON()
	return err
}

// listsItems reports whether a request has the title that the page gives it when nobody types one.
func listsItems(r *doc.Request) bool {
	const named = 3
	var names []string
	for _, item := range r.Items[:min(named, len(r.Items))] {
		names = append(names, item.Name)
	}
	const longest = 150
	whole := strings.Join(names, ", ")
	return strings.TrimSuffix(r.Title, " and more") == whole || len(r.Title) >= longest && strings.HasPrefix(whole, r.Title)
}

// inheritRest makes a request that was edited by hand a rest, if the run that it was made from is one.
func (s *Service) inheritRest(ctx context.Context, org string, sub *resolvedRequest) error {
	var link *rest.Link
	if sub.Earlier != "" {
		var err error
		if link, err = s.journals().Link(ctx, org, sub.Earlier); err != nil {
			return err
		}
	}
	if link == nil || !link.Rest {
		if sub.Rest {
			return refusal.New(refusal.InvalidInput, "Only a run that was applied has a rest.").Then("Name that run under again.")
		}
		return checkPlain(sub.Without)
	}
	earlier, err := readOrigin(ctx, s.evidence(org, sub.Earlier))
	if err != nil {
		return err
	}
	sub.Rest, sub.Without = true, mergeNames(earlier.Without, sub.Without)
	sub.remainder, err = s.remainderOf(ctx, org, link.First, sub.Without)
	return err
}

// linkToFamily links a run that has just been frozen to the purchase that it finishes or would repeat, and says so in its
// warnings. It returns the link of a rest, and otherwise nil.
func (s *Service) linkToFamily(ctx context.Context, org, id string, sub *resolvedRequest, frozen *intake.Frozen) (*rest.Link, error) {
	if sub.remainder == nil {
		return nil, s.linkRepeat(ctx, org, id, sub.Earlier, frozen)
	}
	f := sub.remainder.family
	if err := f.Check(f.Tally, frozen.Snapshot); err != nil {
		return nil, err
	}
	frozen.Warnings = append(f.Notes(f.Tally, frozen.Snapshot, sub.remainder.unknown, sub.Without), frozen.Warnings...)
	link := &rest.Link{
		First: f.Tally.First, Rest: true, Wants: f.Wants(frozen.Snapshot), Spent: f.Tally.Spent(),
		Shown: &observed.Overlay{Stocks: sub.remainder.shown.Stocks, Without: sub.Without}, At: calendar.InstantOf(s.Now()), Waivers: f.Tally.Waivers,
	}
	return link, s.journals().SaveLink(ctx, org, id, link, frozen.Snapshot)
}

func (s *Service) linkRepeat(ctx context.Context, org, id, madeFrom string, frozen *intake.Frozen) error {
	if err := s.journals().KeepAsked(ctx, org, id, frozen.Snapshot); err != nil {
		return err
	}
	f, err := s.journals().PartBought(ctx, org, madeFrom, frozen.Snapshot)
	if refusal.Is(err, refusal.IncompleteEvidence) {
		return nil // A purchase whose evidence is damaged must not stop new runs. Applying still refuses its exact repeat.
	}
	if err != nil || f == nil {
		return err
	}
	link := &rest.Link{First: f.Tally.First, Wants: f.Wants(frozen.Snapshot)}
	if f.Tally.Repeats(link) {
		frozen.Warnings = slices.Insert(frozen.Warnings, 0, f.Warning(f.Tally))
	}
	return s.journals().SaveLink(ctx, org, id, link, frozen.Snapshot)
}

// restNotes returns what the form should say of a request that is a rest, or that is partly bought.
func (s *Service) restNotes(ctx context.Context, record run.Run) ([]string, error) {
	if first := inputOf(record).RestOf; first != "" {
		return []string{"This is the rest of run " + first + ", and stays one: it can ask only for what is still missing."}, nil
	}
	if begun, err := s.journals().Begun(ctx, record.Org, record.ID); err != nil || !begun {
		return nil, err
	}
	t, err := s.journals().Tally(ctx, record.Org, record.ID)
	if err != nil || !t.PartBought() {
		return nil, err
	}
	return []string{"This is the whole request, of which some is already bought. To buy only what is missing, go back to the run and buy its rest."}, nil
}

// listWithFamily adds a new rest to its family's list. A failure is only logged, since nothing that guards money depends on that
// list.
func (s *Service) listWithFamily(ctx context.Context, record run.Run) {
	if inputOf(record).RestOf == "" {
		return
	}
	if err := s.journals().AddRest(ctx, record.Org, record.ID); err != nil {
		s.Log.WarnContext(ctx, "could not list a rest with its purchase", "org", record.Org, "run", record.ID, "error", err)
	}
}
