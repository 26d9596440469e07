package catalogs

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/term"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

var errStopped = errors.New("the person stopped")

// ask offers the likely matches in one go, and then goes through the items. Each answer is remembered as it is given.
func (m *matching) ask(ctx context.Context) (err error) {
	var wanted []int
	for i, item := range m.proposed.Items {
		doubtful := slices.ContainsFunc(item.Candidates, func(c catalogs.MatchCandidate) bool { return c.Used() && !c.Likely })
		if !item.Fixed && (m.all || hasNoOffer(item) || doubtful) {
			wanted = append(wanted, i)
		}
	}
	err = m.askLikely(ctx)
	for i, item := range m.proposed.Items {
		if slices.ContainsFunc(item.Candidates, func(c catalogs.MatchCandidate) bool { return needsConfirming(item, c) }) && !slices.Contains(wanted, i) {
			wanted = append(wanted, i)
		}
	}
	wanted = slices.DeleteFunc(wanted, func(i int) bool { return !m.all && !hasChoice(m.proposed.Items[i]) })
	if err == nil && len(wanted) > 0 {
		m.Err.Faint("Type the numbers of the offers that will do, such as 1 3, with a minus to reject one, such as -2.")
		m.Err.Faint("Type other words to search with those. Enter moves on, and q stops.")
		m.Err.Gap()
	}
	for n := 0; err == nil && n < len(wanted); n++ {
		err = m.askItem(ctx, &m.proposed.Items[wanted[n]], words.Number(n+1)+" of "+words.Number(len(wanted)))
	}
	if errors.Is(err, errStopped) {
		return nil
	}
	return err
}

func hasChoice(item catalogs.ItemMatches) bool {
	return hasNoOffer(item) || slices.ContainsFunc(item.Candidates, func(c catalogs.MatchCandidate) bool {
		return c.Used() && !c.Likely || needsConfirming(item, c) || !c.Rejected && !sells(item, c.Supplier)
	})
}

func sells(item catalogs.ItemMatches, supplier string) bool {
	return slices.ContainsFunc(item.Candidates, func(c catalogs.MatchCandidate) bool { return c.Used() && c.Supplier == supplier })
}

func (m *matching) askLikely(ctx context.Context) error {
	var rows term.Rows
	for _, item := range m.proposed.Items {
		for _, c := range item.Candidates {
			if needsConfirming(item, c) {
				c.Likely = false // The heading says that they are all likely.
				addCandidate(&rows, term.Clip(withQuantity(item)), c)
			}
		}
	}
	if rows == nil {
		return nil
	}
	m.Err.Strong("Likely matches")
	m.Err.Table(rows, candidateHeadings("Item")...)
	m.Err.Gap()
	for {
		answer, err := m.Ask(ctx, "Confirm all %s? Type y, or n to go through them one by one:", words.Number(len(rows)))
		if err != nil {
			return err
		}
		switch strings.ToLower(answer) {
		case "y", "yes":
			suggested := m.proposed.Items
			if err := m.answerAndRefresh(ctx, catalogs.MatchAnswers{Confirm: m.likely()}); err != nil {
				return err
			}
			// A model is asked only once, so its ideas are carried over.
			for i, item := range suggested[:min(len(suggested), len(m.proposed.Items))] {
				if hasNoOffer(m.proposed.Items[i]) {
					m.proposed.Items[i] = item
				}
			}
			fallthrough
		case "n", "no":
			m.Err.Gap()
			return nil
		case "q":
			return errStopped
		}
	}
}

// askItem asks about one item until the person moves on, or has chosen and nothing new has turned up.
func (m *matching) askItem(ctx context.Context, item *catalogs.ItemMatches, progress string) error {
	shown, heading := item.Candidates, withQuantity(*item)+" ("+progress+")"
	for {
		m.Err.Strong("%s", heading)
		printCandidates(m.Err, shown)
		typed, err := m.Ask(ctx, "Which will do for %s?", term.Clip(item.Item))
		m.Err.Gap()
		given, isChoice, inRange := readChoice(typed, item.Item, shown)
		switch {
		case err != nil || typed == "":
			return err
		case strings.EqualFold(typed, "q"):
			return errStopped
		case !isChoice:
			words := strings.TrimPrefix(typed, "/")
			if shown, err = m.search(ctx, *item, words); err != nil {
				return err
			}
			heading = item.Item + ", searched as " + strconv.Quote(words)
		case !inRange:
			m.Err.Bad("Give only numbers that are shown, and each once. To search for a number, type / before it.")
		default:
			more, err := m.choose(ctx, item, given, shown)
			if err != nil || !more {
				return err
			}
			shown, heading = item.Candidates, item.Item+", with offers that are like the one you chose"
		}
	}
}

// readChoice reads an answer such as "1 3 -2". isChoice is false if it has anything but numbers.
func readChoice(typed, item string, shown []catalogs.MatchCandidate) (given catalogs.MatchAnswers, isChoice, inRange bool) {
	numbers := strings.Fields(strings.ReplaceAll(typed, ",", " "))
	chosen := map[int]bool{}
	inRange = true
	for _, word := range numbers {
		n, err := strconv.Atoi(word)
		switch {
		case err != nil:
			return catalogs.MatchAnswers{}, false, false
		case n == 0 || n > len(shown) || n < -len(shown) || chosen[-n]:
			inRange = false
		case n > 0:
			given.Confirm = append(given.Confirm, shown[n-1].Pairing(item))
		default:
			given.Reject = append(given.Reject, shown[-n-1].Pairing(item))
		}
		chosen[n] = true
	}
	return given, len(numbers) > 0, inRange
}

func sameOffer(c catalogs.MatchCandidate) func(catalogs.MatchCandidate) bool {
	return func(other catalogs.MatchCandidate) bool { return other.Supplier == c.Supplier && other.Key == c.Key }
}

// search returns the offers that fit some other words, marked as confirmed or rejected for the item.
func (m *matching) search(ctx context.Context, item catalogs.ItemMatches, words string) ([]catalogs.MatchCandidate, error) {
	proposed, err := m.propose(ctx, false, words)
	if err != nil || len(proposed.Items) == 0 {
		return nil, err
	}
	found := proposed.Items[0].Candidates
	for i := range found {
		c := &found[i]
		c.Likely, c.Exact, c.Confirmed, c.Rejected = false, false, false, false
		if own := slices.IndexFunc(item.Candidates, sameOffer(*c)); own >= 0 {
			*c = item.Candidates[own]
		}
	}
	return found, nil
}

// choose remembers an answer and ranks the item again. It reports whether there is more to ask: the item still has
// no offer, or the chosen titles have led to an offer that was not shown, at a supplier that does not sell it yet.
func (m *matching) choose(ctx context.Context, item *catalogs.ItemMatches, given catalogs.MatchAnswers, shown []catalogs.MatchCandidate) (more bool, _ error) {
	if err := m.answer(ctx, given); err != nil {
		return false, err
	}
	proposed, err := m.propose(ctx, false, item.Item)
	if err != nil || len(proposed.Items) == 0 {
		return false, err
	}
	seen := slices.Concat(shown, item.Candidates)
	// Ranking by the name alone does not find what the item's any_of names exactly.
	exact := slices.DeleteFunc(slices.Clone(item.Candidates), func(c catalogs.MatchCandidate) bool {
		return !c.Exact || slices.ContainsFunc(proposed.Items[0].Candidates, sameOffer(c))
	})
	item.Candidates = slices.Concat(exact, proposed.Items[0].Candidates)
	return hasNoOffer(*item) || given.Confirm != nil && slices.ContainsFunc(item.Candidates, func(c catalogs.MatchCandidate) bool {
		return !c.Rejected && !sells(*item, c.Supplier) && !slices.ContainsFunc(seen, sameOffer(c))
	}), nil
}
