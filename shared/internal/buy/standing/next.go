package standing

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// steps gathers a run's next steps, best first.
type steps struct {
	*Facts
	list []NextStep
}

// next returns the steps that would be taken from the person who is looking. There is always one.
func (f *Facts) next(state State) []NextStep {
	s := &steps{Facts: f}
	switch state {
	case Running:
		s.add(true, NextStep{Action: Wait, Says: "Wait for its report.", Command: command("show", f.Run)})
		s.add(f.May.Cancel, NextStep{Action: Cancel, Says: "Cancel it.", Command: command("cancel", f.Run)})
	case NoPlan:
		s.remedies()
		s.again()
	case Open, Withdrawn:
		s.accept()
		s.ask()
	case Awaiting:
		s.accept()
		s.add(true, NextStep{Action: Wait, Says: "Pass its link to those who must approve it, and see who has.", Command: command("approvals", f.Run)})
		s.add(f.May.Withdraw, NextStep{Action: Withdraw, Says: "Withdraw the request for approval.", Command: command("withdraw", f.Run)})
	case Replaced:
		s.open(f.Request.ReplacedBy, "Go to the request that replaced it.")
	case Accepted:
		s.add(f.May.Apply, NextStep{Action: Apply, Says: "Buy it. This spends money.", Command: command("apply", f.Run)})
		s.add(true, NextStep{Action: OrderByHand, Says: "Order it by hand from its order sheets, and record each order that you place.", Command: command("orders --out orders", f.Run)})
	case Failed, Cancelled, Incomplete, Stale, Expired, Declined, BriefExpired, Revoked:
		s.again()
	default:
		s.purchase(state)
	}
	s.add(len(s.list) == 0, NextStep{Action: Wait, Says: "Your role allows no further step. Pass its link to somebody who may take one.", Command: command("show", f.Run)})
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
	says := fmt.Sprintf("Approve plan %s, for %s. Nothing is ordered.", p.ID, s.Currency.Format(p.Quoted))
	s.add(slices.Contains(s.May.Sign, p.ID), NextStep{Action: Accept, Says: says, Command: command("accept", s.Run, p.ID), Plan: p.ID})
}

func (s *steps) ask() {
	p := s.Acceptable()[0]
	s.add(s.May.Rehearse, NextStep{Action: Ask, Says: fmt.Sprintf("Ask others to approve plan %s.", p.ID), Command: command("ask", s.Run, p.ID), Plan: p.ID})
}

// again offers a fresh rehearsal. For a run of a family, that is of what is missing now, and never of the whole request.
func (s *steps) again() {
	if s.Family.First != "" || len(s.Family.Rests) > 0 {
		s.rest()
		return
	}
	s.add(s.May.Rehearse, NextStep{Action: Again, Says: "Rehearse it again, with today's offers." + s.lateHint(), Command: command("again", s.Run)})
}

func (s *steps) rest() {
	first := cmp.Or(s.Family.First, s.Run)
	switch {
	case s.Family.Complete && first != s.Run:
		s.open(first, "Nothing is missing any more. Go to the first purchase.")
	case s.Family.Complete:
	case s.Family.Pending != "":
		s.open(s.Family.Pending, fmt.Sprintf("Carry on with run %s, which is part of the same purchase.", s.Family.Pending))
	default:
		says := "Rehearse only what is missing, with the money that is left." + s.lateHint()
		s.add(s.May.Rehearse, NextStep{Action: Rest, Says: says, Command: command("again --rest", first), Run: s.Family.First})
	}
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
	case PartBought, BoughtNothing:
		s.rest()
	default:
	}
	s.add(true, receipts)
}

func (s *steps) settle() {
	for _, o := range s.Purchase.with(merchant.Unknown, merchant.Conflict) {
		says := fmt.Sprintf("Ask %s whether order %s was paid, and record it as paid or as not paid.", o.Supplier, o.ID)
		s.add(s.May.Settle, NextStep{Action: Settle, Says: says, Command: command("settle --paid", s.Run, string(o.ID)), Order: o.ID})
	}
	for _, o := range s.Purchase.with(merchant.HandedOver) {
		says := fmt.Sprintf("Place order %s with %s by hand and record what you paid, or record it as not paid.", o.ID, o.Supplier)
		s.add(s.May.Settle, NextStep{Action: Settle, Says: says, Command: command("settle --paid --amount AMOUNT --ref REFERENCE", s.Run, string(o.ID)), Order: o.ID})
	}
}

// command returns a line that can be pasted into a shell, whatever its arguments hold. words are our own.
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
