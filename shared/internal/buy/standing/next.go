package standing

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type steps struct {
	*Facts
	list []NextStep
}

// next returns the steps that the viewer may take. There is always at least one.
func (f *Facts) next(state State) []NextStep {
	s := &steps{Facts: f}
	if f.Family.Unreadable && f.Family.First != "" && f.Purchase == nil && !f.Running {
		// A rest can be neither accepted nor bought until what is missing can be worked out.
		s.open(f.Family.First, "Go to the first purchase.")
		return s.list
	}
	switch state {
	case Running:
		s.add(true, NextStep{Action: Wait, Says: "Wait for its report.", Command: command("show", f.Run)})
		s.add(f.May.Cancel, NextStep{Action: Cancel, Says: "Cancel it.", Command: command("cancel", f.Run)})
	case NoPlan:
		s.remedies()
		s.otherWays()
	case Open:
		s.unfinishedRepeat()
		s.accept()
		s.ask()
	case Withdrawn:
		s.askAgain()
	case Awaiting:
		s.unfinishedRepeat()
		s.accept()
		s.add(true, NextStep{Action: Wait, Says: "Pass its link to those who must approve it, and see who has.", Command: command("approvals", f.Run)})
		s.add(f.May.Withdraw, NextStep{Action: Withdraw, Says: "Withdraw the request for approval.", Command: command("withdraw", f.Run)})
	case Replaced:
		s.open(f.Request.ReplacedBy, "Go to the request that replaced it.")
	case Accepted:
		s.buy()
	case Failed:
		s.fixes()
	case BriefExpired:
		if f.Repeats.Finished {
			s.open(f.Repeats.Run, "See what the other run bought.")
		}
		s.again()
	case Cancelled, Incomplete, Stale, Expired, Declined, Revoked:
		s.again()
	default:
		s.purchase(state)
	}
	s.add(len(s.list) == 0, NextStep{Action: Wait, Says: "You can take no further step. Pass its link to somebody who may.", Command: command("show", f.Run)})
	return s.list
}

func (s *steps) add(offered bool, step NextStep) {
	if offered {
		s.list = append(s.list, step)
	}
}

func (s *steps) open(run, says string) {
	s.add(true, NextStep{Action: OpenRun, Says: says, Command: command("show", run), Run: run})
}

func (s *steps) remedies() {
	for _, r := range s.Remedies {
		s.add(s.May.Rehearse && !s.Family.Outdated, NextStep{Action: Take, Says: r.Says, Command: command("again --take "+quote(r.ID), s.Run), Take: r.ID})
	}
}

// accept offers the plan that the standing is about, or the best of the others if that one has expired.
func (s *steps) accept() {
	p := s.Acceptable()[0]
	says := fmt.Sprintf("Approve %s, for %s. Nothing is ordered.", p.called(), s.Currency.Format(p.Quoted))
	s.add(slices.Contains(s.May.Sign, p.ID), NextStep{Action: Accept, Says: says, Command: command("accept", s.Run, p.ID), Plan: p.ID})
}

func (s *steps) ask() {
	p := s.Acceptable()[0]
	s.add(s.May.Rehearse, NextStep{Action: Ask, Says: fmt.Sprintf("Ask others to approve %s.", p.called()), Command: command("ask", s.Run, p.ID), Plan: p.ID})
}

func (s *steps) askAgain() {
	if s.Family.Outdated || s.Repeats.Run != "" && !s.Repeats.Finished {
		s.again()
		return
	}
	plan := s.plan().ID
	s.add(s.May.Rehearse, NextStep{Action: Ask, Says: fmt.Sprintf("Ask again for approval of %s.%s", s.plan().called(), s.lateHint()), Command: command("ask", s.Run, plan), Plan: plan})
	s.again()
}

// buy offers the ways to buy an accepted plan. It offers none that would pay again for part of a purchase that is not finished.
func (s *steps) buy() {
	if s.unfinishedRepeat() {
		return
	}
	apply := NextStep{Action: Apply, Says: "Buy it. This spends money at each shop that takes orders from Rehearsal, and hands any other order over to you.", Command: command("apply", s.Run)}
	byHand := "Order it by hand from its order sheets, and record each order that you place."
	if s.Repeats.Finished {
		byHand = "Order the same items a second time by hand, and record each order that you place."
		s.open(s.Repeats.Run, "See what the earlier run bought.")
		apply = NextStep{Action: Apply, Says: "Buy the same items a second time. This spends money.", Command: command("apply --buy-again", s.Run), BuyAgain: true}
	}
	s.add(s.May.Apply, apply)
	s.add(true, NextStep{Action: OrderByHand, Says: byHand, Command: command("orders --out orders", s.Run)})
}

// unfinishedRepeat offers to finish the earlier purchase that this run would repeat, and reports whether there is such an unfinished one.
func (s *steps) unfinishedRepeat() bool {
	r := s.Repeats
	if r.Run == "" || r.Finished {
		return false
	}
	says := fmt.Sprintf("Rehearse only what run %s still lacks.", r.Run)
	s.add(r.Missing && s.May.Rehearse, NextStep{Action: Rest, Says: says, Command: command("again --rest", r.Run), Run: r.Run})
	s.open(r.Run, fmt.Sprintf("Finish run %s in place of this one.", r.Run))
	return true
}

// fixes offers the changes after which a run that was too large would fit. The same request would only fail again.
func (s *steps) fixes() {
	for _, fix := range s.Failure.Fixes {
		s.add(s.May.Rehearse, NextStep{Action: Take, Says: fix.Says, Command: command("again --take "+quote(fix.ID), s.Run), Take: fix.ID})
	}
	if s.Failure.Code != refusal.LimitExceeded {
		s.again()
		return
	}
	says := cmp.Or(s.Failure.Remedy, "Make the request smaller, and rehearse that.")
	s.add(len(s.list) == 0, NextStep{Action: Wait, Says: says, Command: command("show", s.Run)})
}

// again offers a fresh rehearsal. Where a purchase is partly made, that is of what is missing now, and never of the whole request.
func (s *steps) again() {
	if s.Family.First != "" {
		s.finish()
		s.add(len(s.list) == 0, NextStep{Action: OpenRun, Says: "Go to the first purchase.", Command: command("show", s.Family.First), Run: s.Family.First})
		return
	}
	if !s.unfinishedRepeat() {
		s.add(s.May.Rehearse, NextStep{Action: Again, Says: "Rehearse it again, with today's offers." + s.lateHint(), Command: command("again", s.Run)})
	}
}

// finish offers what brings the run's family closer to having bought its request.
func (s *steps) finish() {
	f := s.Family
	switch {
	case f.Complete:
	case f.Applying != "":
		s.carryOn(f.Applying, "See how run %s ends, which is buying the rest.")
	case f.GivenUp != nil:
		s.carryOn(f.Pending, "Carry on with run %s, which is for what was given up.")
	case f.Missing:
		s.carryOn(f.Pending, "Carry on with run %s, which is for what is missing.")
		s.rest()
		s.giveUp()
		s.carryOn(f.Doubtful, "Settle the open orders of run %s.")
	case f.Doubtful != "":
		s.carryOn(f.Doubtful, "Settle the open orders of run %s.")
	case len(f.Others) > 0:
		s.carryOn(f.Others[0], "See run %s, which ordered what was missing.")
	}
}

// carryOn offers to open another run, if one is named. says has a %s for its ID.
func (s *steps) carryOn(run, says string) {
	if run != "" && run != s.Run {
		s.open(run, fmt.Sprintf(says, run))
	}
}

func (s *steps) rest() {
	f := s.Family
	typed, says := "again --rest", "Rehearse only what is missing, with the money that is left."
	if f.OverBudget {
		typed, says = "again --rest --budget AMOUNT", "Rehearse only what is missing. No money is left, so give it a budget."
	}
	if f.Address.Incomplete {
		typed += " " + f.Address.Latest.MissingFlags()
		says += " Give it the destination's " + f.Address.Latest.SayMissing() + "."
	}
	first := cmp.Or(f.First, s.Run)
	s.add(s.May.Rehearse, NextStep{Action: Rest, Says: says + s.lateHint(), Command: command(typed, first), Run: f.First})
	// Leaving a supplier out comes second, since the others may be dearer or too slow.
	for _, name := range f.Avoidable {
		typed += " --without=" + quote(name)
	}
	says = fmt.Sprintf("Rehearse what is missing without %s, where the payment was declined.", words.Several(f.Avoidable, "supplier"))
	s.add(s.May.Rehearse && len(f.Avoidable) > 0, NextStep{Action: Rest, Says: says, Command: command(typed, first), Run: f.First, Without: f.Avoidable})
}

func (s *steps) lateHint() string {
	if s.Deadline.IsZero() || s.Now.Before(s.Deadline) {
		return ""
	}
	return " Its deadline has passed, so it may need a new one."
}

func (s *steps) purchase(state State) {
	receipts := NextStep{Action: Receipts, Says: "See its receipts.", Command: command("receipts", s.Run)}
	switch state {
	case Applying:
		s.add(true, NextStep{Action: Wait, Says: "Wait for its receipts.", Command: receipts.Command})
		return
	case Interrupted:
		s.add(s.May.Apply, NextStep{Action: Apply, Says: "Apply it again to carry on. Nothing is paid twice.", Command: command("apply", s.Run)})
	case NeedsSettling, HandedOver:
		s.settle()
		s.finish()
	default:
		s.finish()
	}
	for _, o := range s.Purchase.with(merchant.Held) {
		if o.Link != "" && o.Overlap == "" && receipts.Link == "" && s.Family.Missing {
			receipts.Says = fmt.Sprintf("See its receipts. %s refused order %s, and gave a link at which to carry on.", o.Supplier, o.ID)
			receipts.Link = o.Link
		}
	}
	s.add(true, receipts)
	s.restAfterAll()
}

func (s *steps) settle() {
	for _, o := range s.Purchase.with(merchant.Unknown, merchant.Conflict) {
		says := fmt.Sprintf("Ask %s whether order %s was paid, and record it as paid or as not paid.", o.Supplier, o.ID)
		s.add(s.May.Settle, NextStep{Action: Settle, Says: says, Command: command("settle --paid", s.Run, string(o.ID)), Order: o.ID})
	}
	for _, o := range s.Purchase.with(merchant.HandedOver) {
		if o.Overlap != "" {
			s.drop(o)
			continue
		}
		says := fmt.Sprintf("Place order %s with %s by hand and record what you paid, or record it as not paid.", o.ID, o.Supplier)
		if o.Link != "" {
			says += " The shop gave a link at which to finish it."
		}
		record := command("settle --paid --amount AMOUNT --ref REFERENCE", s.Run, string(o.ID))
		s.add(s.May.Settle, NextStep{Action: Settle, Says: says, Command: record, Order: o.ID, Link: o.Link})
	}
}

// command returns a command line that is safe to paste into a shell. args are quoted, and words are not.
func command(words string, args ...string) string {
	line := "rehearsal " + words
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		line += " --"
	}
	for _, arg := range args {
		line += " " + quote(arg)
	}
	return line
}

var bareWord = regexp.MustCompile(`^[\w./:+-]+$`)

func quote(word string) string {
	if bareWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
