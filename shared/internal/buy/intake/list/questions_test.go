package list_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

func TestNoQuantityIsGuessed(t *testing.T) {
	for rows, want := range map[string]string{
		"Item,Reorder Qty / pens,20 / tape,10":                               "20 pens; 10 tape",
		"Item,Qty to order / pens,20 / tape,10":                              "20 pens; 10 tape",
		"Item,Reorder / pens,20 / tape,10":                                   "?Reorder",
		"Item,No. / pens,20 / tape,7":                                        "?No.",
		"Item,No. / pens,1 / tape,2 / ink,3":                                 "1 pens; 1 tape; 1 ink",
		"Item,Weight (kg) / flour,20 / rice,2.5":                             "?Weight (kg)",
		"Item,Length (m) / rope,20 / wire,10":                                "?Length (m)",
		"Item,Size S,Size M / shirt,2,3 / cap,1,4":                           "?Size S; ?Size M",
		"Item,Size,Aisle / boots,42,7 / gloves,9,12":                         "1 boots; 1 gloves",
		"Item,Amount / shirt,20.00 / cap,15.00":                              "?Amount",
		"Item,Qty (x100) / nut,2":                                            "200 nut",
		"Item,Qty (000s) / nut,2":                                            "2000 nut",
		"Item,Qty,Room,Budget,Urgent / pens,2,101,20,yes / tape,3,204,15,no": "2 pens; 3 tape",
		"Item,Qty / Shipping boxes, / tape,2 / Shipping and handling,":       "2 tape; !2",
		"Ref,Value,Footprint / R1,1m,0603 / R2,1M,0603 / R3,1M,0603":         "1 1m (R1); 2 1M (R2)",
		"Ref,Value,Footprint / R1,1k,0603 / R2,1K,0603":                      "2 1k",
	} {
		if got := say(t, strings.ReplaceAll(rows, " / ", "\n")); got != want {
			t.Errorf("%s gave %q, want %q", rows, got, want)
		}
	}
}

func TestASummedListNamesWhatIsLeftOut(t *testing.T) {
	const data = "Item,Qty,Have\npens,5,2\ntape,3,4\nink,0,\n"
	summed := read(t, data, columns.Answers{"Have": "have"}).Summed()
	if got := strings.Join(summed.LeftOut, " "); got != "ink tape" || !summed.Adjusted {
		t.Errorf("it leaves out %q, and Adjusted is %t", got, summed.Adjusted)
	}
	if read(t, data, columns.Answers{"Have": "ignore"}).Summed().Adjusted {
		t.Error("a list with nothing at hand is adjusted")
	}
}

func TestALargeNumberInBrackets(t *testing.T) {
	for line, want := range map[string]string{
		"napkins (3000)": "3000 napkins", "napkins (1,500)": "1500 napkins", "napkins (2100)": "2100 napkins", "napkins (1234 pcs)": "1234 napkins",
		"napkins (x1234)": "1234 napkins", "napkins (1.500)": "!1", "resistor (1206)": "1 resistor (1206)", "diary (2030)": "1 diary (2030)",
	} {
		if got := say(t, line); got != want {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}

func TestRowsOfABoardThatPeopleTyped(t *testing.T) {
	for rows, want := range map[string]string{
		"Designator,Part number,Package,Qty / U1,QX-555,SO8,1 / 8x2.54mm pin header,,,2 / Sizes are in inches,,,": "1 QX-555; 2 8x2.54mm pin header",
		"Designator,Part number,Package,Qty / U1,QX-555,SO8,1 / FAN,,,2":                                          "1 QX-555; !3",
		"Reference,Value,Footprint / R1,1k,0603 / R2,1k,0603 / JST connectors,,male and female":                   "2 1k; !4",
		"Designator,Part number,Package,Qty / R1,0,1206,1 / U1,QX-555,SO8,1":                                      "1 0; 1 QX-555",
		"Designator,Part number,Package,Qty / C1,10uF,1206,1 / C2,10uF,0805,1":                                    "1 10uF, 1206; 1 10uF, 0805",
		"Designator,Value,Package,Qty / C1 C2,1u,0805,4 / C3 C4,,, / R1,1k,0805,1 / R2,,,":                        "4 1u; 1 1k; !5",
		"Part;Value;Device;Package / RUN, 3V3;;LED;0805 / C1, C2;1u;C-EU;0805 / MOTOR;;CON-10;SMD10":              "2 LED; 2 1u; 1 CON-10",
	} {
		if got := say(t, strings.ReplaceAll(rows, " / ", "\n")); got != want {
			t.Errorf("%s gave %q, want %q", rows, got, want)
		}
	}
}

func TestARowThatSaysMoreThanItsQuantityIsAskedAbout(t *testing.T) {
	for _, c := range []struct{ rows, column, answer, want string }{
		{"Item,Qty,Price,Total / pens,2,3.00,6.00 / tape,3,2.00,60.00 / ink,4,5.00,20.00", "Total", "ignore", "2 pens; 3 tape; 4 ink"},
		{"Item,Qty,Unit Price,Extended Price / pens,2,3.00,72.00", "Extended Price", "ignore", "2 pens"},
		{"Item,Qty,Notes / pens,2,boxes of 12 / tape,3,urgent", "Notes", "unit", "24 pens; 3 tape"},
		{"Item,Qty,Size / cola,2,12 pack / bags,3,large", "Size", "unit", "24 cola; 3 bags"},
		{"Item No.,Part Number,Qty / 1,SUB-200,2 / 1.1,SCR-300,4 / 1.2,NUT-300,4 / 2,PL-400,1", "Item No.", "ignore", "2 SUB-200; 4 SCR-300; 4 NUT-300; 1 PL-400"},
	} {
		data := strings.ReplaceAll(c.rows, " / ", "\n")
		questions := read(t, data, nil).Questions()
		if len(questions) != 1 || questions[0].Field != columns.FieldPrefix+c.column {
			t.Errorf("%s asks %v", c.rows, questions)
		}
		if got := sayWith(t, data, columns.Answers{c.column: c.answer}); got != c.want {
			t.Errorf("%s gave %q, want %q", c.rows, got, c.want)
		}
	}
}

func TestATotalThatOtherColumnsExplainIsNotAskedAbout(t *testing.T) {
	for _, rows := range []string{
		"Item,Qty,Price,Shipping,Total / pens,2,3.00,0,6.00 / tape,3,2.00,4.50,10.50 / ink,4,5.00,0,20.00",
		"Item,Qty,Price,Discount,Total / pens,2,3.00,10%,5.40",
		"Item,Qty,MOQ,Price,Total / pens,2,1,3.00,6.00 / tape,3,10,2.00,20.00 / ink,4,1,5.00,20.00",
		"Item,Qty,Unit Price,Total incl. VAT / pens,2,3.00,7.20 / tape,1,2.00,2.40",
	} {
		if questions := read(t, strings.ReplaceAll(rows, " / ", "\n"), nil).Questions(); questions != nil {
			t.Errorf("%s asks %v", rows, questions)
		}
	}
}

func TestWordsAreNotCountedAsDesignators(t *testing.T) {
	for _, words := range []string{"M2.5 Screw 6mm", "M3 screw", "M3 SCREW", "M3 x 10", "M3 6mm", `"Screw, M3, 6mm"`, "Battery Box", "9V Battery", "H1 x4", "H1 (4 pcs)"} {
		sayAll(t, map[string]string{
			"Reference,Value,Footprint / R1 R2,1k,0603 / " + words + ",steel,":     "2 1k; !3",
			"Reference,Qty,Value / R1 R2,2,1k / C1,1,1u / " + words + ",,steel":    "2 1k; 1 1u; !4",
			"Reference,Qty,Value / R1 R2,2,1k / C1,1,1u / " + words + ",4,":        "2 1k; 1 1u; 4 " + strings.Trim(words, `"`),
			"Reference,Qty,Value / R1 R2,,1k / C1,,1u / " + words + ",,steel part": "2 1k; 1 1u; !4",
		})
	}
	sayAll(t, map[string]string{
		"Reference,Value,Footprint / R1 R2,1k,0603 / M2.5 Screw 6mm,,":                     "2 1k; !3",
		"Reference,Value,Footprint / R1 R2,1k,0603 / All resistors are 0603,,":             "2 1k",
		"Reference,Value / R1 and R2,1k / C1 C2 (optional),1u / LED_RED LED_GREEN,3mm LED": "2 1k; 2 ~1u; 2 3mm LED",
	})
}

func TestAnAddressNamesOnlyARowWithNoOtherName(t *testing.T) {
	sayAll(t, map[string]string{
		"Item,Name,Qty / https://a.example/1,motor,2 / https://a.example/2,belt,1":    "2 motor; 1 belt",
		"Item,Nimi,Qty / https://a.example/1,motor,2 / https://a.example/2,belt,1":    "2 motor; 1 belt",
		"Item,Description,Qty / https://a.example/1,motor,2 / belt,long,1 / nut,,3":   "2 motor; 1 belt; 3 nut",
		"Item,Description,Qty / https://a.example/1,motor,2 / https://a.example/2,,1": "2 motor; 1 https://a.example/2",
	})
}
