package intake_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestListsGiveTheSameSnapshot(t *testing.T) {
	files := offers(camping).with("parts.csv", "Item;Qty\ntent;1\nlantern;1\nLantern;1\n").with("list.txt", "- tent\n- 2 lanterns\n").with("more", "lantern x2\n")
	want := string(files.freeze(t, ask()).Bytes)
	for _, items := range []string{
		"parts.csv", "list.txt", "[list.txt]", "{file: parts.csv}", "[tent, {stored: more}]", "[tent, 2x lantern]", "[1 tent, 2 lanterns]",
		"|\n  tent\n  lantern x2", "|\n  item,quantity\n  tent,1\n  lantern,2", `"tent\n2x lantern"`,
	} {
		frozen := files.freeze(t, ask("items: "+items))
		if string(frozen.Bytes) != want || len(frozen.Catalogs) != 1 {
			t.Errorf("items: %s gave %+v from %d catalogs", items, frozen.Snapshot.Request.Items, len(frozen.Catalogs))
		}
		if changes := offers(camping).recheck(t, frozen); changes != nil {
			t.Errorf("items: %s is read again: %q", items, changes)
		}
	}
}

func TestTimesAndSkip(t *testing.T) {
	files := offers(camping).with("bom.csv", "Refs,Qty,Value,MPN,Mouser\nA1,1,,T-1,tent\nA2,2,,lantern,\nA3,1,Stove,S-1,\nA4,0,,mat,\nA5,1,,rope,\n")
	r := files.freeze(t, ask("items: bom.csv", "times: 25", "skip: [stove, ROPE]")).Snapshot.Request
	if got, want := fmt.Sprint(asked(r.Items), r.Skipped), "[{T-1 25 [tent]} {lantern 50 []}] [S-1 rope mat]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expect(t, files.problems(t, ask("skip: [lanten]")), `r.yaml:7: "lanten" is not an item*Did you mean "lantern"?*`)
	expect(t, files.problems(t, ask("skip: [tent, lantern]")), "r.yaml:1: Every item is skipped.*")
	expect(t, files.problems(t, ask("times: 0")), `r.yaml:7: The times "0" is zero.*`)
	expect(t, files.problems(t, ask("times: 1000000000")), `r.yaml:1: The quantities of "lantern" add up*`)
}

func TestOnlyAnExactNameSwaysALine(t *testing.T) {
	files := offers(camping + "A,3 Musketeers,1,USD,9,10,24h\nA,tent peg,1,USD,9,10,24h\nA,0x probe,1,USD,9,10,24h\nA,glass,1,USD,9,10,24h\nA,glasses,1,USD,9,10,24h\n")
	frozen := files.freeze(t, ask("items: [3 Musketeers, 2x 3 Musketeers, 0x probe, 2 glasses, 4 tent pegs]"))
	if got, want := fmt.Sprint(asked(frozen.Snapshot.Request.Items)), "[{3 Musketeers 3 []} {0x probe 1 []} {glasses 2 []} {tent peg 4 []}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expect(t, frozen.Warnings, `"4 tent pegs" is read as 4 of "tent peg".`)
	expect(t, files.problems(t, ask("items: [2x peg]")), `r.yaml:1: No offer matches the item "peg".*`)
}

func TestAListsProblemsComeTogether(t *testing.T) {
	files := offers(camping).with("parts.csv", "item,qty\ntent,some\nstove,1\nlantern,\n")
	expect(t, files.problems(t, ask("items: [parts.csv, gone.csv]", "stress: 9")),
		"r.yaml:1: There is no file gone.csv.*", "r.yaml:7: The stress*",
		`parts.csv:2: The quantity "some"*`, `parts.csv:3: No offer matches the item "stove".*under skip*`, `parts.csv:4: The quantity of "lantern" is blank.*`)
	expect(t, files.problems(t, ask("items: |\n  tent\n\n  0x lantern\n  stove")), `r.yaml:4: The quantity "0" is zero.*`, "r.yaml:5: No offer matches*")
}

func TestOpenEachOpensTogetherAndKeepsOrder(t *testing.T) {
	var started sync.WaitGroup
	started.Add(3)
	open := func(_ context.Context, ref intake.Ref) (intake.File, error) {
		started.Done()
		started.Wait()
		return intake.File{Data: []byte(ref.File)}, nil
	}
	got, enough := "", errors.New("enough")
	err := intake.OpenEach(t.Context(), []intake.Ref{{File: "a"}, {File: "b"}, {File: "c"}}, open, func(i int, file intake.File, _ error) error {
		if got += string(file.Data); i == 1 {
			return enough
		}
		return nil
	})
	if got != "ab" || !errors.Is(err, enough) {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestAShopThatIsGoneIsNoChange(t *testing.T) {
	const address = "https://shop.example/feed.csv"
	frozen := folder{address: camping}.freeze(t, ask("catalogs: ["+address+"]"))
	_, changes, err := intake.Recheck(t.Context(), frozen.Snapshot, frozen.Recipe, folder{}.open, nil)
	if changes != nil || !refusal.Is(err, refusal.IncompleteEvidence) {
		t.Errorf("got %q and %v", changes, err)
	}
}

// asked keeps the name, the quantity and the alternatives of each item.
func asked(items []doc.Item) (kept []string) {
	for _, item := range items {
		kept = append(kept, fmt.Sprintf("{%s %d %v}", item.Name, item.Quantity, item.AnyOf))
	}
	return kept
}
