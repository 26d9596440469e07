package list_test

import (
	"strings"
	"testing"
)

// sayAll compares what [say] makes of tables whose rows are set apart by " / ".
func sayAll(t *testing.T, cases map[string]string) {
	t.Helper()
	for rows, want := range cases {
		if got := say(t, strings.ReplaceAll(rows, " / ", "\n")); got != want {
			t.Errorf("%s gave %q, want %q", rows, got, want)
		}
	}
}

func TestASecondTableIsReadByItsOwnHeader(t *testing.T) {
	const board = `Reference,Qty,Value,Footprint / "R1,R2",2,1k,0603 / C1,1,1u,0805`
	sayAll(t, map[string]string{
		board + " /  / Hardware / Item,Quantity,Price / M3 screw,4,0.10 / spacer,8,0.25": "2 1k; 1 1u; 4 M3 screw; 8 spacer",
		board + " / Qty,Description / 4,M3 screw":                                        "2 1k; 1 1u; 4 M3 screw",
		board + " / Qty,Part / 4,nut / Reference,Qty,Value,Footprint / D1,1,red,0603":    "2 1k; 1 1u; 4 nut; 1 red",
		"Item,Qty / screw,4 / nut,6 /  / " + board:                                       "4 screw; 6 nut; 2 1k; 1 1u",
		"Reference,Value / R1,1k /  / Designator,Comment / C1 C2,1u":                     "1 1k; 2 1u",
		"Item,Notes / tent,big /  / Name,Remarks / rope,long":                            "1 tent; 1 rope",
		"Item,Size,Qty / shirt,M,1 /  / Qty,Product,Size / 2,shirt,L":                    "1 shirt, M; 2 shirt, L",
		"Item,Qty / pens,2 /  / Name,Qty,Unit / ink,2,dozen":                             "2 pens; 24 ink",
		"Product,Quantity / Timer board,5 /  / " + board:                                 "2 1k; 1 1u",
		"Item,Qty / Artikel,Menge / pens,2":                                              "2 pens",
		"Item,Shop / case,Mouser / rope,Amazon":                                          "1 case; 1 rope",
	})
}

func TestASecondTableThatDoesNotFitIsOneProblem(t *testing.T) {
	const board = "Reference,Value,Footprint / R1,1k,0603 / C1,1u,0805 /  / "
	sayAll(t, map[string]string{
		board + "Part,Qty / screw,4 / nut,6":                                  "1 1k; 1 1u; !5",
		board + "Osa,Kpl / ruuvi,4 / mutteri,6":                               "1 1k; 1 1u; !5",
		"Item,Qty / pens,2 /  / Name,Link / saw,a.example / awl,":             "2 pens; !4",
		"Item,Qty,Size / pens,2, /  / Name,Qty,Unit / ink,2,dozen":            "2 pens; !4",
		"Item,Qty,Size / pens,2, /  / Name,Qty,Notes / ink,2,Owned / nib,3,a": "2 pens; !4",
	})
}
