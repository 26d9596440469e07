package catalogs

import (
	"context"
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

type flagValue struct {
	flag, item, offers string
}

// answerNamed remembers what --confirm and --reject say. It remembers nothing unless every name is right.
func (m *matching) answerNamed(ctx context.Context) error {
	var problems refusal.Problems
	var values []flagValue
	var keys []string
	for i, value := range slices.Concat(m.confirm, m.reject) {
		n := flagValue{flag: "--confirm"}
		if i >= len(m.confirm) {
			n.flag = "--reject"
		}
		if m.split(value, &n, &problems) {
			values, keys = append(values, n), append(keys, n.keys()...)
		}
	}
	found, err := m.lookUp(ctx, keys)
	if err != nil {
		return err
	}
	var given catalogs.MatchAnswers
	for _, n := range values {
		if pairings := n.resolve(found, &problems); n.flag == "--confirm" {
			given.Confirm = append(given.Confirm, pairings...)
		} else {
			given.Reject = append(given.Reject, pairings...)
		}
	}
	if err := problems.Err(); err != nil {
		return err
	}
	return m.answerAndRefresh(ctx, given)
}

// split cuts a flag's value at the equals sign that follows an item's name. Both the name and a key may hold such a sign too.
func (m *matching) split(value string, n *flagValue, problems *refusal.Problems) bool {
	at := refusal.Place{Field: n.flag}
	names := make([]string, len(m.proposed.Items))
	for i, item := range m.proposed.Items {
		names[i] = item.Item
	}
	for end := strings.LastIndexByte(value, '='); end >= 0; end = strings.LastIndexByte(value[:end], '=') {
		i := slices.IndexFunc(names, func(name string) bool { return text.Fold(name) == text.Fold(value[:end]) })
		if i >= 0 && m.proposed.Items[i].Fixed {
			problems.Add(at, "The item "+text.Quote(names[i])+" takes only the offers that the request lists for it.", "Change its offers in the request.")
			return false
		}
		if i >= 0 {
			n.item, n.offers = names[i], strings.TrimSpace(value[end+1:])
			return true
		}
	}
	item, _, has := strings.Cut(value, "=")
	switch near, likely := text.Nearest(item, names); {
	case !has:
		problems.Add(at, text.Quote(value)+" does not name both an item and its offers.", "Write it as 'ITEM=KEY', such as 'blue pens=Q1007'.")
	case likely:
		problems.Add(at, text.Quote(item)+" is not an item of this request.", "Did you mean "+text.Quote(near)+"?")
	default:
		problems.Add(at, text.Quote(item)+" is not an item of this request.", "Choose among "+words.List(names)+".")
	}
	return false
}

// keys returns everything in the text that could be a key, since a key may itself hold a comma or a colon.
func (n flagValue) keys() (keys []string) {
	for _, written := range append(strings.Split(n.offers, ","), n.offers) {
		_, key, _ := strings.Cut(written, ":")
		keys = append(keys, text.Fold(written), text.Fold(key))
	}
	return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
}

func (m *matching) lookUp(ctx context.Context, keys []string) (map[string][]catalogs.MatchCandidate, error) {
	found := map[string][]catalogs.MatchCandidate{}
	slices.Sort(keys)
	for part := range slices.Chunk(slices.Compact(keys), doc.MaxItems) {
		proposed, err := m.propose(ctx, false, part...)
		if err != nil {
			return nil, err
		}
		for i, item := range proposed.Items {
			found[part[i]] = slices.DeleteFunc(item.Candidates, func(c catalogs.MatchCandidate) bool { return !c.Exact })
		}
	}
	return found, nil
}

// offersNamed returns the offers that KEY or SUPPLIER:KEY names. An offer's own key beats another's SKU or title.
func offersNamed(written string, found map[string][]catalogs.MatchCandidate) []catalogs.MatchCandidate {
	key, offers := written, found[text.Fold(written)]
	if supplier, rest, has := strings.Cut(written, ":"); has && len(offers) == 0 {
		key, offers = rest, slices.DeleteFunc(slices.Clone(found[text.Fold(rest)]), func(c catalogs.MatchCandidate) bool { return text.Fold(c.Supplier) != text.Fold(supplier) })
	}
	if own := slices.DeleteFunc(slices.Clone(offers), func(c catalogs.MatchCandidate) bool { return text.Fold(c.Key) != text.Fold(key) }); len(own) > 0 {
		return own
	}
	return offers
}

func (n flagValue) resolve(found map[string][]catalogs.MatchCandidate, problems *refusal.Problems) (pairings []match.Pairing) {
	all := []string{n.offers}
	if len(offersNamed(n.offers, found)) == 0 {
		all = strings.Split(n.offers, ",")
	}
	for _, written := range all {
		switch offers := offersNamed(written, found); len(offers) {
		case 1:
			pairings = append(pairings, offers[0].Pairing(n.item))
		case 0:
			problems.Add(refusal.Place{Field: n.flag}, "No offer has the key "+text.Quote(written)+".", "Give a key as \"rehearsal match\" shows it.")
		default:
			names := make([]string, len(offers))
			for i, c := range offers {
				names[i] = text.Quote(c.Supplier + ":" + c.Key)
			}
			problems.Add(refusal.Place{Field: n.flag}, text.Quote(written)+" names more than one offer.", "Choose among "+words.List(names)+".")
		}
	}
	return pairings
}
