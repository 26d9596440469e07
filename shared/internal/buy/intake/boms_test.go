package intake_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestTimesMultipliesWhatOneBoardTakes(t *testing.T) {
	const bom = "Item,Qty per board,Total Qty\ntent,1,4\nlantern,2,8\n"
	files := offers(camping).with("bom.csv", bom)
	for _, items := range []string{"items: bom.csv", "items: |\n  " + strings.ReplaceAll(strings.TrimSpace(bom), "\n", "\n  ")} {
		for times, want := range map[string][2]string{
			"title: All": {"[{tent 4 []} {lantern 8 []}]", `*The quantities are the totals under "Total Qty".*`},
			"times: 3":   {"[{tent 3 []} {lantern 6 []}]", `*What one board takes is multiplied by 3*`},
		} {
			frozen := files.freeze(t, ask(items, times))
			expect(t, append([]string{fmt.Sprint(asked(frozen.Snapshot.Request.Items))}, frozen.Warnings...), want[:]...)
		}
	}
}

func TestOneCauseInAListIsOneProblem(t *testing.T) {
	files := offers(camping).with("asked.csv", "item,wanted\ntent,1\nstove,2\nmat,3\n").with("blank.csv", "item,qty\n"+strings.Repeat("tent,\n", 41))
	expect(t, files.problems(t, ask("items: asked.csv")), `asked.csv:1:*What does the column "wanted" mean?*`)
	expect(t, files.problems(t, ask("items: blank.csv")), `blank.csv:2: The quantity of "tent" is blank. There are 40 more lines like it.*`)
}

func TestALineWithNoUsableQuantityCanBeSkipped(t *testing.T) {
	files := offers(camping).with("parts.csv", "item,qty\ntent,1\nwire,lots\n")
	expect(t, files.problems(t, ask("items: parts.csv")), `parts.csv:3: The quantity "lots"*under skip*`)
	r := files.freeze(t, ask("items: parts.csv", "skip: [Wire]")).Snapshot.Request
	expect(t, []string{fmt.Sprint(asked(r.Items), r.Skipped)}, "[{tent 1 []}] [wire]")
}

func TestNamesakesInTwoListsStayApart(t *testing.T) {
	files := offers(camping+"A,\"tent, large\",1,USD,9,10,24h\nA,\"tent, small\",1,USD,9,10,24h\n").
		with("a.csv", "item,size,qty\ntent,large,1\nlantern,small,1\n").with("b.csv", "item,qty,size\ntent,2,small\nlantern,1,small\n")
	items := files.freeze(t, ask("items: [a.csv, b.csv]")).Snapshot.Request.Items
	expect(t, []string{fmt.Sprint(asked(items))}, "[{tent, large 1 []} {lantern 2 []} {tent, small 2 []}]")
}

func TestAKiCostSheetThatWasNeverCalculated(t *testing.T) {
	files := offers("Global Part Info,,,Digi-Key\nRefs,Manf#,Qty,Avail,Unit$,Cat#\nU1,QX-4410,=$G$1*2,500,=LOOKUP(E4),900-QX4410-ND\n")
	expect(t, files.problems(t, ask()), "*:3: The KiCost sheet's formulas were never calculated*recalculate*")
}
