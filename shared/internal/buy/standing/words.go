package standing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// say puts a state into sentences. It gives no time of day, since each screen has its own zone for ExpiresAt.
func (f *Facts) say(state State) string {
	switch {
	case f.Running:
		return "It is being rehearsed."
	case f.Failure != nil:
		return f.Failure.Message
	case f.Purchase != nil:
		return f.sayPurchase(state) + f.sayLack()
	}
	return f.sayUnbought(state) + f.sayFamilyPaid() + f.sayLack()
}

func (f *Facts) sayUnbought(state State) string {
	switch {
	case state == Stale && f.Family.Outdated && f.Family.GivenUp != nil:
		return fmt.Sprintf("Run %s is closed, so this rest can no longer be bought.", f.Family.First)
	case state == Stale && f.Family.SoldOut != "":
		return fmt.Sprintf("%s has shown less stock than this rest was rehearsed with, so it can no longer be bought.", f.Family.SoldOut)
	case state == Stale && f.Family.Outdated:
		return fmt.Sprintf("What is missing from run %s has changed since this rest was rehearsed, so it can no longer be bought.", f.Family.First)
	case f.Decision != nil:
		return f.sayDecided(state)
	}
	return f.sayUndecided(state)
}

// called names a plan within a sentence: "plan B", or "the plan to buy from A and B".
func (p Plan) called() string {
	if p.Name == "" || p.Name == p.ID {
		return "plan " + p.ID
	}
	return "the plan to buy from " + p.Name
}

// capital makes what [Plan.called] returns fit to begin a sentence.
func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// priced names the standing's plan with its total: "plan B ($179.00)".
func (f *Facts) priced() string {
	p := f.plan()
	if p.Quoted == 0 {
		return p.called()
	}
	return p.called() + " (" + f.Currency.Format(p.Quoted) + ")"
}

func (f *Facts) sayUndecided(state State) string {
	switch state {
	case Incomplete:
		return "Some of its tests could not be verified, so no plan can be accepted."
	case NoPlan:
		return "No plan qualifies, so there is nothing to accept."
	case Replaced:
		return fmt.Sprintf("Run %s has replaced this request for approval.", f.Request.ReplacedBy)
	case Expired:
		return "It expired before a plan was accepted."
	case Withdrawn:
		return f.Request.EndedBy + " withdrew the request for approval, so it cannot be approved."
	case Stale:
		return "The offers have changed since it was rehearsed, so it cannot be approved."
	case Awaiting:
		return fmt.Sprintf("%s awaits approval.%s", capital(f.priced()), f.saySigners())
	default:
		return fmt.Sprintf("%s is recommended. Nothing is accepted or bought.", capital(f.priced()))
	}
}

func (f *Facts) saySigners() string {
	var names []string
	for _, a := range f.Approvals {
		if a.Subject == f.plan().ID {
			names = append(names, cmp.Or(a.Name, a.By))
		}
	}
	if names == nil {
		return ""
	}
	return " So far it is approved by " + words.List(names) + "."
}

func (f *Facts) sayDecided(state State) string {
	by := cmp.Or(f.Decision.Name, f.Decision.By)
	switch state {
	case Declined:
		return strings.TrimSpace(by + " declined it. " + f.Decision.Reason)
	case Revoked:
		return fmt.Sprintf("%s of %s, so it must not be bought.", f.Revoked.SayRevoked(), f.priced())
	case BriefExpired:
		return fmt.Sprintf("%s accepted %s, and its brief has expired with no purchase recorded.", by, f.priced())
	default:
		return fmt.Sprintf("%s accepted %s. No purchase is recorded yet.", by, f.priced())
	}
}

func (f *Facts) sayPurchase(state State) string {
	p := f.Purchase
	if p.Unreadable {
		return "Its purchase has begun, and the journal cannot be read, so what was paid is not known. Ask the suppliers before you buy any of it again."
	}
	switch state {
	case Applying:
		return fmt.Sprintf("%s is being applied. %s", capital(f.priced()), f.sayMoney())
	case Interrupted:
		return fmt.Sprintf("Applying %s was cut off. %s", f.priced(), f.sayMoney())
	case NeedsSettling:
		return fmt.Sprintf("It is not known what became of %s. %s", sayOrders(p.with(merchant.Unknown, merchant.Conflict)), f.sayMoney())
	case HandedOver:
		if open := p.with(merchant.HandedOver); slices.ContainsFunc(open, func(o Order) bool { return o.Overlap != "" }) {
			return fmt.Sprintf("A person must settle %s, but another run has paid for some of the same goods. %s", sayOrders(open), f.sayPaid())
		}
		return fmt.Sprintf("A person must finish %s, for about %s, and record that here. %s",
			sayOrders(p.with(merchant.HandedOver)), f.Currency.Format(p.InDoubt), f.sayPaid())
	case Closed:
		if f.Family.Paid == 0 {
			return "The purchase is closed, with nothing bought and nothing paid."
		}
		return fmt.Sprintf("The purchase is closed with part of it bought, from %s, for %s%s.", f.paidSuppliers(), f.Currency.Format(f.paidInAll()), f.sayShare())
	case BoughtNothing:
		if f.Family.Complete {
			return "This run bought nothing and paid nothing. Other runs have bought its items." + f.sayFamilyPaid()
		}
		if f.Family.Paid > 0 {
			return "This run bought nothing." + f.sayFamilyPaid() + f.sayOthers()
		}
		return fmt.Sprintf("%s bought nothing, and nothing is paid.%s", capital(f.priced()), f.sayOthers())
	case PartBought:
		return fmt.Sprintf("Only part of it is bought, from %s. %s%s", f.paidSuppliers(), f.sayMoney(), f.sayOthers())
	default:
		if !p.Bought && p.Paid == 0 {
			return "This run paid nothing, and its rest has bought all of it." + f.sayFamilyPaid()
		}
		if !p.Bought {
			return fmt.Sprintf("This run bought part of it for %s, and the rest has been bought too.", f.Currency.Format(p.Paid)) + f.sayFamilyPaid()
		}
		return fmt.Sprintf("It is bought, for %s, from %s.", f.Currency.Format(p.Paid), suppliers(p.with(merchant.Applied))) + f.sayFamilyPaid()
	}
}

func (f *Facts) sayOthers() string {
	switch {
	case len(f.Family.Others) == 0:
		return ""
	case f.Family.Missing:
		return " Some of what it lacked has since been ordered by " + sayRuns(f.Family.Others) + "."
	}
	return " What it lacked has since been ordered by " + sayRuns(f.Family.Others) + "."
}

func sayRuns(ids []string) string {
	if len(ids) == 1 {
		return "run " + ids[0]
	}
	return "runs " + words.List(ids)
}

func (f *Facts) sayMoney() string {
	paid, inDoubt, format := f.paidInAll(), f.inDoubtInAll(), f.Currency.Format
	switch {
	case inDoubt > 0 && paid > 0:
		return fmt.Sprintf("%s is paid%s, and %s more may be.", format(paid), f.sayShare(), format(inDoubt))
	case inDoubt > 0:
		return fmt.Sprintf("%s may have been paid.", format(inDoubt))
	}
	return f.sayPaid()
}

func (f *Facts) sayPaid() string {
	if paid := f.paidInAll(); paid > 0 {
		return f.Currency.Format(paid) + " is paid so far" + f.sayShare() + "."
	}
	return "No payment is recorded so far."
}

func sayOrders(orders []Order) string {
	if len(orders) == 1 {
		return "the order from " + suppliers(orders)
	}
	return "the orders from " + suppliers(orders)
}

func suppliers(orders []Order) string {
	var names []string
	for _, o := range orders {
		if !slices.Contains(names, o.Supplier) {
			names = append(names, o.Supplier)
		}
	}
	return words.Several(names, "supplier")
}

func (f *Facts) warnings(state State) (warnings []string) {
	if f.Family.Unreadable {
		warnings = append(warnings, "What is still missing cannot be worked out, since some of the evidence of this purchase cannot be read.")
	}
	twice := f.twiceWarnings(state)
	warnings = append(warnings, twice...)
	if state == BriefExpired && twice == nil {
		warnings = append(warnings, "If any of it was ordered by hand, record that first, on its checklist or with rehearsal settle. Otherwise a new run would buy it again.")
	}
	if state != Open && state != Awaiting && state != Accepted {
		return warnings
	}
	if f.Repeats.Run != "" {
		warnings = append(warnings, f.Repeats.warning())
	}
	warnings = append(warnings, f.declines()...)
	if f.Request != nil && f.Request.Warning != "" {
		warnings = append(warnings, f.Request.Warning)
	}
	p := f.plan()
	switch {
	case !f.Now.Before(p.ExpiresAt):
		warnings = append(warnings, fmt.Sprintf("%s has expired, since the time to order it ended %s.", capital(p.called()), sayTime(p.OrderBy)))
	case !p.OrderBy.IsZero() && f.Now.After(p.OrderBy):
		warnings = append(warnings, fmt.Sprintf("The time to order %s ended %s. Ordered now, it may cost more or arrive later than was rehearsed.", p.called(), sayTime(p.OrderBy)))
	case !f.OrderAt.IsZero() && f.Now.After(f.OrderAt):
		warnings = append(warnings, fmt.Sprintf("%s was rehearsed as ordered %s, which has passed. Ordered now, it may arrive later than is shown.", capital(p.called()), sayTime(f.OrderAt)))
	}
	other := func(a decision.Approval) bool { return a.Subject != p.ID }
	if i := slices.IndexFunc(f.Approvals, other); i >= 0 && f.Decision == nil {
		a := f.Approvals[i]
		warnings = append(warnings, fmt.Sprintf("%s has approved plan %s, which does not count for %s.", cmp.Or(a.Name, a.By), a.Subject, p.called()))
	}
	return warnings
}

// sayTime gives a time of the report, which is in the request's zone.
func sayTime(t time.Time) string { return t.Format("Monday, January 2, 2006, 3:04 PM") }
