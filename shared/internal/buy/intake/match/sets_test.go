package match_test

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/catalog"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/match"
)

var setNames = []string{"office", "hardware", "catering", "german", "lab", "mixed", "household", "clinic", "garden"}

var eight = match.Limits{Shown: 8, Most: 50}

// offer reads a line such as "A: Dome tent". Its key is made from the whole line, and says nothing.
func offer(line string) catalog.Offer {
	supplier, title, _ := strings.Cut(line, ": ")
	key := fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(line)))
	return catalog.Offer{Supplier: supplier, Names: catalog.Names{Key: key, Title: title}, Prices: []catalog.Break{{From: 1, Each: "1"}}}
}

func lineOf(h match.Hit) string { return h.Supplier() + ": " + h.Title() }

// A set is a labelled list: right holds the lines of the right offers for each item.
type set struct {
	items  []doc.Item
	right  [][]string
	offers []catalog.Offer
}

func readSet(t *testing.T, name string) (s set) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		mark, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch mark {
		case "=":
			s.items, s.right = append(s.items, doc.Item{Name: rest}), append(s.right, nil)
		case "+":
			s.right[len(s.right)-1] = append(s.right[len(s.right)-1], rest)
			fallthrough
		default:
			s.offers = append(s.offers, offer(rest))
		}
	}
	return s
}

func (s set) propose() [][]match.Hit {
	return match.New([]*catalog.Catalog{{Offers: s.offers}}).Propose(s.items, nil, eight)
}

func TestLabelledLists(t *testing.T) {
	for _, name := range setNames {
		t.Run(name, func(t *testing.T) {
			s := readSet(t, name)
			pairs, found, likely, first := 0, 0, 0, 0
			for i, hits := range s.propose() {
				pairs += len(s.right[i])
				for j, h := range hits {
					right := slices.Contains(s.right[i], lineOf(h))
					if !right {
						if h.Likely {
							t.Errorf("%q is likely for %q", lineOf(h), s.items[i].Name)
						}
						continue
					}
					if j < 8 {
						found++
					}
					if j == 0 {
						first++
					}
					if h.Likely {
						likely++
					}
				}
				for _, line := range s.right[i] {
					if !slices.ContainsFunc(hits, func(h match.Hit) bool { return lineOf(h) == line }) {
						t.Logf("%q is not found for %q", line, s.items[i].Name)
					}
				}
			}
			t.Logf("Of %d right offers, %d are in the first eight and %d are likely. The first is right for %d of %d items.", pairs, found, likely, first, len(s.items))
			if found*10 < pairs*9 || likely*10 < pairs {
				t.Error("fewer than 90% are found, or fewer than 10% are likely")
			}
		})
	}
}

// keeping returns the set with only the offers whose lines pass a test.
func (s set) keeping(keep func(line string) bool) set {
	s.offers = slices.DeleteFunc(slices.Clone(s.offers), func(o catalog.Offer) bool { return !keep(o.Supplier + ": " + o.Title) })
	return s
}

// confirmLikely does as "match --yes" does. Confirming what is likely makes more offers likely, and those must be right too.
func (s set) confirmLikely(t *testing.T) {
	t.Helper()
	var answers []match.Answer
	for range 3 {
		before := len(answers)
		for i, hits := range match.New([]*catalog.Catalog{{Offers: s.offers}}).Propose(s.items, answers, eight) {
			for _, h := range hits {
				if !h.Likely || h.Confirmed {
					continue
				}
				if answers = append(answers, confirmed(s.items[i].Name, lineOf(h))); !slices.Contains(s.right[i], lineOf(h)) {
					t.Errorf("%q is likely for %q among %d offers", lineOf(h), s.items[i].Name, len(s.offers))
				}
			}
		}
		if len(answers) == before {
			return
		}
	}
}

// Without the right offer, or without the other suppliers', nothing shows a near miss up.
func TestNoWrongOfferIsLikelyWhateverIsAbsent(t *testing.T) {
	for _, name := range setNames {
		s := readSet(t, name)
		right := slices.Concat(s.right...)
		s.confirmLikely(t)
		s.keeping(func(line string) bool { return !slices.Contains(right, line) }).confirmLikely(t)
		tried := map[string]bool{}
		for _, o := range s.offers {
			prefix := o.Supplier + ": "
			if wrong := prefix + o.Title; !slices.Contains(right, wrong) {
				s.keeping(func(line string) bool { return line == wrong }).confirmLikely(t)
			}
			if !tried[prefix] {
				tried[prefix] = true
				s.keeping(func(line string) bool { return strings.HasPrefix(line, prefix) }).confirmLikely(t)
				s.keeping(func(line string) bool { return !strings.HasPrefix(line, prefix) || !slices.Contains(right, line) }).confirmLikely(t)
			}
		}
	}
}

func TestListsAreFoundAmongAllTheOthersOffers(t *testing.T) {
	var all set
	for _, name := range setNames {
		all.offers = append(all.offers, readSet(t, name).offers...)
	}
	pairs, found := 0, 0
	for _, name := range setNames {
		s := readSet(t, name)
		s.offers = all.offers
		for i, hits := range s.propose() {
			pairs += len(s.right[i])
			for _, h := range hits[:min(len(hits), 8)] {
				if slices.Contains(s.right[i], lineOf(h)) {
					found++
				}
			}
		}
	}
	t.Logf("Among %d offers, %d of %d right ones are in the first eight.", len(all.offers), found, pairs)
	if found*10 < pairs*9 {
		t.Error("fewer than 90% are found")
	}
}

func TestTheOrderOfRowsChangesNothing(t *testing.T) {
	s := readSet(t, "office")
	say := func() string {
		var b strings.Builder
		for _, h := range slices.Concat(s.propose()...) {
			fmt.Fprintln(&b, lineOf(h), h.Likely)
		}
		return b.String()
	}
	want := say()
	for seed := range uint64(5) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(s.offers), func(i, j int) { s.offers[i], s.offers[j] = s.offers[j], s.offers[i] })
		if got := say(); got != want {
			t.Fatalf("with seed %d the proposal is\n%s\nwant\n%s", seed, got, want)
		}
	}
}
