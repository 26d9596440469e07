package catalogs

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type matching struct {
	*app
	sub purchases.Submission

	yes, all, noModel bool
	confirm, reject   []string
	limit             int

	// proposed is the latest proposal for the whole list, and answered counts what has been remembered.
	proposed catalogs.ProposedMatches
	answered catalogs.AnsweredMatches
}

func (a *app) matchCommand() *cobra.Command {
	m := &matching{app: a}
	cmd := &cobra.Command{
		Use: "match REQUEST", Short: "Find each supplier's offer for every item of a request", Args: cobra.ExactArgs(1),
		Long: "Propose offers for every item of a request, from all its catalogs. In a terminal it asks which will do.\n" +
			"What you confirm is remembered for your organisation, and \"rehearsal run\" uses it.",
		Example: "  rehearsal match request.yaml\n" +
			"  rehearsal match request.yaml --yes --confirm 'desk plant=BC1168' --confirm 'toner=officehub:OH1063,quillco:Q1063'",
		RunE: a.Connected(func(ctx context.Context, args []string) (err error) {
			if m.limit < 1 || m.limit > catalogs.MaxCandidates {
				return refusal.Invalid("The limit must be from 1 to %d.", catalogs.MaxCandidates).Then("Give another, or leave it out.")
			}
			if m.sub, err = a.ReadRequest(args[0]); err != nil {
				return err
			}
			return m.run(ctx, args[0])
		}),
	}
	cmd.Flags().BoolVarP(&m.yes, "yes", "y", false, "confirm the likely offers, and ask nothing")
	cmd.Flags().StringArrayVar(&m.confirm, "confirm", nil, "confirm offers for an item, as `ITEM=KEY,SUPPLIER:KEY`; may be repeated")
	cmd.Flags().StringArrayVar(&m.reject, "reject", nil, "reject offers for an item, as `ITEM=KEY,SUPPLIER:KEY`; may be repeated")
	cmd.Flags().BoolVar(&m.all, "all", false, "also ask about the items that are matched already")
	cmd.Flags().IntVar(&m.limit, "limit", catalogs.DefaultCandidates, "show this `number` of offers for an item")
	cmd.Flags().BoolVar(&m.noModel, "no-model", false, "ask no model for suggestions, even if one is set up")
	return cmd
}

func (m *matching) run(ctx context.Context, path string) error {
	named := len(m.confirm)+len(m.reject) > 0
	asking := m.CanAsk() && !m.yes && !named && path != "-"
	if err := m.read(ctx, asking); err != nil {
		return err
	}
	if named {
		if err := m.answerNamed(ctx); err != nil {
			return err
		}
	}
	// A confirmed title may make another supplier's offer likely.
	for round := 0; m.yes && round < 3 && m.likely() != nil; round++ {
		if err := m.answerAndRefresh(ctx, catalogs.MatchAnswers{Confirm: m.likely()}); err != nil {
			return err
		}
	}
	if !m.noModel && slices.ContainsFunc(m.proposed.Items, hasNoOffer) {
		if err := m.askModel(ctx); err != nil {
			return err
		}
	}
	m.warn()
	if asking {
		if err := m.ask(ctx); err != nil && !errors.Is(err, term.ErrUnanswered) {
			return err
		}
	}
	return m.Print(struct {
		catalogs.ProposedMatches
		catalogs.AnsweredMatches
	}{m.proposed, m.answered}, func() { m.report(path, !asking) })
}

// propose ranks the offers for some items, or with none for the request's own.
func (m *matching) propose(ctx context.Context, withModel bool, names ...string) (catalogs.ProposedMatches, error) {
	q := catalogs.RequestMatchQuery{Request: m.sub.Request, Name: m.sub.Name, Dir: m.sub.Dir, Limit: m.limit, Model: withModel}
	for _, name := range names {
		q.Items = append(q.Items, doc.Item{Name: name, Quantity: 1})
	}
	return m.Backend.MatchRequest(ctx, m.Who, q)
}

// read makes the first proposal, after asking about any unclear columns if asking is set.
func (m *matching) read(ctx context.Context, asking bool) error {
	return RetryWithAnswers(ctx, m.Session, m.sub, func() (err error) {
		if m.proposed, err = m.propose(ctx, false); err != nil || !asking {
			return err
		}
		var questions refusal.Problems
		for _, c := range m.proposed.Catalogs {
			for _, q := range c.Questions {
				if _, _, _, local := m.sub.File().FileCalled(q.File); local {
					questions.Add(q.Place, q.Message, q.Remedy)
				}
			}
		}
		return questions.Err()
	})
}

func (m *matching) askModel(ctx context.Context) error {
	status, err := m.Backend.Model(ctx, m.Who)
	if err == nil && status.Enabled {
		m.proposed, err = m.propose(ctx, true)
	}
	return err
}

func (m *matching) warn() {
	m.Err.Lines("", m.proposed.Warnings...)
	for _, c := range m.proposed.Catalogs {
		for _, q := range c.Questions {
			m.Err.Line("%s", q)
		}
	}
}

func (m *matching) answer(ctx context.Context, given catalogs.MatchAnswers) error {
	for _, part := range inParts(given) {
		counts, err := m.Backend.AnswerMatches(ctx, m.Who, part)
		if err != nil {
			return err
		}
		m.answered.Confirmed += counts.Confirmed
		m.answered.Rejected += counts.Rejected
	}
	return nil
}

// inParts splits answers that are too many for one call.
func inParts(given catalogs.MatchAnswers) (parts []catalogs.MatchAnswers) {
	for len(given.Confirm) > catalogs.MaxMatchAnswers {
		parts, given.Confirm = append(parts, catalogs.MatchAnswers{Confirm: given.Confirm[:catalogs.MaxMatchAnswers]}), given.Confirm[catalogs.MaxMatchAnswers:]
	}
	return append(parts, given)
}

func (m *matching) answerAndRefresh(ctx context.Context, given catalogs.MatchAnswers) (err error) {
	if err = m.answer(ctx, given); err == nil {
		m.proposed, err = m.propose(ctx, false)
	}
	return err
}

func (m *matching) likely() (pairings []match.Pairing) {
	for _, item := range m.proposed.Items {
		for _, c := range item.Candidates {
			if needsConfirming(item, c) {
				pairings = append(pairings, c.Pairing(item.Item))
			}
		}
	}
	return pairings
}

func needsConfirming(item catalogs.ItemMatches, c catalogs.MatchCandidate) bool {
	return c.Likely && !c.Used() && !item.Fixed
}

func hasNoOffer(item catalogs.ItemMatches) bool {
	return !slices.ContainsFunc(item.Candidates, catalogs.MatchCandidate.Used)
}

// withQuantity returns an item as "24 × blue pens", so that a quantity that was misread is seen before anything is rehearsed.
func withQuantity(item catalogs.ItemMatches) string {
	return words.Number(item.Quantity) + " × " + item.Item
}

// report prints each item's candidates if those are wanted, then how many items are matched, and what to do next.
func (m *matching) report(path string, candidates bool) {
	var open []string
	for _, item := range m.proposed.Items {
		if hasNoOffer(item) {
			open = append(open, item.Item)
		}
		if candidates {
			m.Out.Strong("%s", withQuantity(item))
			printCandidates(m.Out, item.Candidates)
			m.Out.Gap()
		}
	}
	if m.answered.Rejected > 0 {
		m.Out.Line("Rejected %s.", words.Count(m.answered.Rejected, "offer"))
	}
	if m.answered.Confirmed > 0 {
		m.Out.Line("Confirmed %s.", words.Count(m.answered.Confirmed, "offer"))
	}
	m.Out.Line("Matched: %s of %s.", words.Number(len(m.proposed.Items)-len(open)), words.Count(len(m.proposed.Items), "item"))
	if likely := m.likely(); likely != nil {
		m.Out.Line("To confirm the %s: %s", words.Count(len(likely), "likely offer"), m.Command("match --yes", path))
	}
	if open == nil {
		m.Out.Line("Next: %s", m.Command("run", path))
		return
	}
	m.Out.ShortSection("Still without an offer", open, 25)
	m.Out.Gap()
	m.Out.Line("To choose in a terminal: %s", m.Command("match", path))
	m.Out.Line("To name offers by key:   %s", m.Command("match --confirm "+term.Quote(open[0]+"=KEY,KEY"), path))
}

func candidateHeadings(first string) []string {
	return []string{first, "Supplier", "Key", "Title", "Pack ", "A unit ", ""}
}

func printCandidates(p *term.Printer, candidates []catalogs.MatchCandidate) {
	if len(candidates) == 0 {
		p.Faint("  No offer has words like these.")
		return
	}
	var rows term.Rows
	for i, c := range candidates {
		addCandidate(&rows, strconv.Itoa(i+1), c)
	}
	p.Table(rows, candidateHeadings(" ")...)
}

func addCandidate(rows *term.Rows, first string, c catalogs.MatchCandidate) {
	style, mark := term.Plain, ""
	switch {
	case c.Rejected:
		style, mark = term.Faint, "rejected"
	case c.Confirmed:
		style, mark = term.Good, "confirmed"
	case c.Exact:
		style, mark = term.Good, "exact"
	case c.Likely:
		mark = "likely"
	case c.ByModel:
		mark = "a model's idea"
	}
	if !c.Available {
		mark += " (out of stock)"
	}
	key := c.Key
	if key == c.Title {
		key = term.Clip(key)
	}
	rows.Add(style, first, c.Supplier, key, titleWith(c.Title, c.Variant), words.Number(int(c.Pack)), unitPrice(c), mark)
}

// titleWith returns a title with its variant. A long one loses its middle, since the colour and size come last.
func titleWith(title, variant string) string {
	const longest, end = 72, 24
	title = term.Escape(title)
	if width := ansi.StringWidth(title); width > longest {
		title = ansi.Truncate(title, longest-end, "…") + ansi.TruncateLeft(title, width-end, "")
	}
	if variant == "" {
		return title
	}
	return title + " (" + term.Clip(variant) + ")"
}

// unitPrice rounds a unit's share of a pack's price to four decimals, for reading.
func unitPrice(c catalogs.MatchCandidate) string {
	price := c.Price
	if exact, ok := new(big.Rat).SetString(price); ok && c.Pack > 1 {
		price = strings.TrimSuffix(strings.TrimRight(exact.FloatString(4), "0"), ".")
	}
	if currency, ok := money.Lookup(c.Currency); ok {
		return currency.FormatPrice(money.Decimal(price))
	}
	return money.Currency{Digits: 2}.Plain(money.Decimal(price))
}
