package catalogs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Each remembered match is a record of its own, so that people who answer at the
// same time never overwrite each other's answers about other offers.
const (
	matchFormat       = "rehearsal.match/1"
	matchesCollection = "matches"

	// MaxMatchAnswers is the most matches that one call may confirm and reject.
	MaxMatchAnswers = 5_000
	// maxMatchText bounds each name in a match. A hundred such records fit in one commit.
	maxMatchText = 4_096
	// matchesPerRead is how many records are asked for at a time.
	matchesPerRead = 500
)

// A RememberedMatch is an answer, and who gave it.
type RememberedMatch struct {
	match.Answer
	By string    `json:"by"`
	At time.Time `json:"at"`
}

type matchRecord struct {
	Format string `json:"format"`
	RememberedMatch
}

// itemPrefix returns what the IDs of an item's matches start with, and no others' do:
// the start of its name, which lists them in alphabetical order, and a hash of the whole.
func itemPrefix(item string) string {
	name := text.Fold(item)
	return strings.ToValidUTF8(name[:min(len(name), 64)], "") + "  " + shortHash(name)
}

func shortHash(s string) string { return string(canon.Sum([]byte(s)))[:32] }

func matchKey(org string, p match.Pairing) store.Key {
	return store.Key{Org: org, Collection: matchesCollection, ID: itemPrefix(p.Item) + shortHash(text.Fold(p.Supplier)+"\n"+text.Fold(p.Key))}
}

// MatchAnswers are what a person says of some offers. Each replaces any earlier answer about its item and offer.
type MatchAnswers struct {
	Confirm []match.Pairing `json:"confirm,omitempty" doc:"Offers that will do. Runs use them from now on"`
	Reject  []match.Pairing `json:"reject,omitempty" doc:"Offers that will not do. They are no longer likely, and runs leave them out"`
}

// AnsweredMatches counts the answers that were remembered.
type AnsweredMatches struct {
	Confirmed int `json:"confirmed"`
	Rejected  int `json:"rejected"`
}

// AnswerMatches remembers a person's answers for the organisation. After a failure some may have been kept, and it is safe to send them all again.
func (s *Service) AnswerMatches(ctx context.Context, who auth.Principal, given MatchAnswers) (counts AnsweredMatches, err error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return counts, err
	}
	answers, err := given.check()
	if err != nil {
		return counts, err
	}
	matches := make([]RememberedMatch, len(answers))
	for i, a := range answers {
		matches[i] = RememberedMatch{Answer: a, By: text.Clean(who.Name), At: s.Now().Truncate(time.Second)}
		if a.Rejected {
			counts.Rejected++
		} else {
			counts.Confirmed++
		}
	}
	return counts, s.storeMatches(ctx, who.Org, matches)
}

// check validates and cleans the answers, and drops repeats.
func (given MatchAnswers) check() (answers []match.Answer, err error) {
	if n := len(given.Confirm) + len(given.Reject); n > MaxMatchAnswers {
		return nil, refusal.New(refusal.LimitExceeded, "There are %s, and the limit is %s at a time.", words.Count(n, "answer"), words.Number(MaxMatchAnswers)).
			Then("Send them in parts.")
	}
	var problems refusal.Problems
	rejected := map[store.Key]bool{}
	for i, p := range slices.Concat(given.Confirm, given.Reject) {
		a, path := match.Answer{Pairing: p}, fmt.Sprintf("confirm[%d]", i)
		if i >= len(given.Confirm) {
			a.Rejected, path = true, fmt.Sprintf("reject[%d]", i-len(given.Confirm))
		}
		for _, field := range []struct {
			name     string
			value    *string
			required bool
		}{{"item", &a.Item, true}, {"supplier", &a.Supplier, true}, {"key", &a.Key, true}, {"title", &a.Title, !a.Rejected}, {"variant", &a.Variant, false}} {
			at := refusal.Place{Field: path + "." + field.name}
			switch *field.value = text.Clean(*field.value); {
			case *field.value == "" && field.required:
				problems.Add(at, "The "+field.name+" is blank.", "Give it as the proposed candidate has it.")
			case len(*field.value) > maxMatchText:
				problems.Add(at, "The "+field.name+" is longer than the limit of "+words.Count(maxMatchText, "byte")+".", "Name this offer under the item's offers in the request.")
			}
		}
		key := matchKey("", a.Pairing)
		if was, repeated := rejected[key]; !repeated {
			rejected[key], answers = a.Rejected, append(answers, a)
		} else if was != a.Rejected {
			problems.Add(refusal.Place{Field: path}, fmt.Sprintf("The offer %s is both confirmed and rejected for %s.", text.Quote(a.Key), text.Quote(a.Item)), "Keep one of the two.")
		}
	}
	return answers, problems.Err()
}

func (s *Service) storeMatches(ctx context.Context, org string, matches []RememberedMatch) (err error) {
	writes := make([]store.Write, len(matches))
	for i, m := range matches {
		writes[i].Key = matchKey(org, m.Pairing)
		if writes[i].Value, err = json.Marshal(matchRecord{matchFormat, m}); err != nil {
			return err
		}
	}
	return s.writeMatches(ctx, writes)
}

func (s *Service) writeMatches(ctx context.Context, writes []store.Write) error {
	for part := range slices.Chunk(writes, store.MaxCommitKeys) {
		if err := s.Records.Commit(ctx, nil, part); err != nil {
			return fmt.Errorf("store the matches: %w", err)
		}
	}
	return nil
}

// A MatchPage is part of the list of remembered matches.
type MatchPage struct {
	Items []RememberedMatch `json:"items"`
	// Next is the "after" of the next page, if there may be one.
	Next string `json:"next,omitzero"`
}

// Matches lists the organisation's remembered matches, by item.
func (s *Service) Matches(ctx context.Context, who auth.Principal, after string, limit int) (MatchPage, error) {
	if err := s.Allow(who, policy.Read); err != nil {
		return MatchPage{}, err
	}
	return s.readMatches(ctx, who.Org, after, limit)
}

func (s *Service) readMatches(ctx context.Context, org, after string, limit int) (MatchPage, error) {
	found, err := s.Records.List(ctx, store.Query{Org: org, Collection: matchesCollection, After: after, Limit: limit})
	if err != nil {
		return MatchPage{}, err
	}
	page := MatchPage{Items: make([]RememberedMatch, len(found.Records)), Next: found.Next}
	for i, record := range found.Records {
		var r matchRecord
		if err := canon.Decode(record.Value, matchFormat, &r); err != nil {
			return MatchPage{}, err
		}
		page.Items[i] = r.RememberedMatch
	}
	return page, nil
}

// matchesUnder returns the answers whose IDs start with one of some prefixes, of which none starts with another.
// It reads pages in order and skips the stretches between prefixes, so a small collection takes one read
// however many prefixes there are, and a large one is not read whole.
func (s *Service) matchesUnder(ctx context.Context, org string, prefixes []string) (answers []match.Answer, err error) {
	prefixes = slices.Sorted(slices.Values(prefixes))
	for after := ""; len(prefixes) > 0; {
		page, err := s.readMatches(ctx, org, max(after, prefixes[0]), matchesPerRead)
		if err != nil {
			return nil, err
		}
		for _, m := range page.Items {
			id := matchKey(org, m.Pairing).ID
			for len(prefixes) > 0 && prefixes[0] < id && !strings.HasPrefix(id, prefixes[0]) {
				prefixes = prefixes[1:]
			}
			if len(prefixes) > 0 && strings.HasPrefix(id, prefixes[0]) {
				answers = append(answers, m.Answer)
			}
		}
		if after = page.Next; after == "" {
			break
		}
	}
	return answers, nil
}

// recall returns the function by which package intake looks up the organisation's remembered matches.
func (s *Service) recall(who auth.Principal) intake.Recall {
	return func(ctx context.Context, items []string) ([]match.Answer, error) {
		prefixes := make([]string, len(items))
		for i, item := range items {
			prefixes[i] = itemPrefix(item)
		}
		return s.matchesUnder(ctx, who.Org, prefixes)
	}
}

// A MatchFilter selects the remembered matches that have all the names which it gives.
type MatchFilter struct {
	Item     string `json:"item,omitzero"`
	Supplier string `json:"supplier,omitzero"`
	Key      string `json:"key,omitzero"`
	All      bool   `json:"all,omitzero" doc:"Needed to forget everything, so that a name left blank cannot do that by accident"`
}

// Selects reports whether a match has all the names that the filter gives.
func (f MatchFilter) Selects(p match.Pairing) bool {
	fits := func(wanted, name string) bool {
		return text.Clean(wanted) == "" || text.Fold(wanted) == text.Fold(name)
	}
	return fits(f.Item, p.Item) && fits(f.Supplier, p.Supplier) && fits(f.Key, p.Key)
}

// ForgottenMatches counts what was forgotten.
type ForgottenMatches struct {
	Forgotten int `json:"forgotten"`
}

// ForgetMatches forgets confirmed and rejected matches. Runs that have used them are not affected.
func (s *Service) ForgetMatches(ctx context.Context, who auth.Principal, f MatchFilter) (ForgottenMatches, error) {
	if err := s.Allow(who, policy.Rehearse); err != nil {
		return ForgottenMatches{}, err
	}
	if !f.All && text.Clean(f.Item+f.Supplier+f.Key) == "" {
		return ForgottenMatches{}, refusal.New(refusal.InvalidInput, "Nothing says which matches to forget.").Then("Name an item, a supplier or a key, or ask for all.")
	}
	prefix := ""
	if text.Clean(f.Item) != "" {
		prefix = itemPrefix(f.Item)
	}
	answers, err := s.matchesUnder(ctx, who.Org, []string{prefix})
	if err != nil {
		return ForgottenMatches{}, err
	}
	var deletions []store.Write
	for _, a := range answers {
		if f.Selects(a.Pairing) {
			deletions = append(deletions, store.Write{Record: store.Record{Key: matchKey(who.Org, a.Pairing)}, Delete: true})
		}
	}
	return ForgottenMatches{len(deletions)}, s.writeMatches(ctx, deletions)
}

// copyMatches gives a supplier's new name the answers that its old name has. The old name keeps them, since another catalog may still use it.
func (s *Service) copyMatches(ctx context.Context, org, fromSupplier, toSupplier string) error {
	for after := ""; text.Fold(fromSupplier) != text.Fold(toSupplier); {
		page, err := s.readMatches(ctx, org, after, matchesPerRead)
		if err != nil {
			return err
		}
		var copies []RememberedMatch
		for _, m := range page.Items {
			if text.Fold(m.Supplier) == text.Fold(fromSupplier) {
				m.Supplier = text.Clean(toSupplier)
				copies = append(copies, m)
			}
		}
		if err := s.storeMatches(ctx, org, copies); err != nil || page.Next == "" {
			return err
		}
		after = page.Next
	}
	return nil
}
