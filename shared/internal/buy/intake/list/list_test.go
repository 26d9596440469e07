package list_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// say returns a list as "2 lantern|LN-200; !3", where line 3 is faulty. An optional item is "1 ~hammock".
func say(t *testing.T, data string) string {
	t.Helper()
	return sayWith(t, data, nil)
}

func sayWith(t *testing.T, data string, answers columns.Answers) string {
	t.Helper()
	l, err := list.Read([]byte(data), answers)
	if err != nil {
		return refusal.As(err).Problems[0].Message
	}
	var parts []string
	summed := l.Summed()
	for _, item := range summed.Items {
		if item.Optional {
			item.Name = "~" + item.Name
		}
		parts = append(parts, fmt.Sprint(item.Quantity, " ", strings.Join(append([]string{item.Name}, item.AnyOf...), "|")))
	}
	for _, q := range summed.Questions {
		parts = append(parts, "?"+strings.TrimPrefix(q.Field, "columns."))
	}
	for _, s := range summed.Skipped {
		if s.Faulty {
			parts = append(parts, fmt.Sprint("!", s.Line))
		}
	}
	return strings.Join(parts, "; ")
}

func TestLines(t *testing.T) {
	for _, line := range []string{
		"2x lantern", "2 x lantern", "2X lantern", "2× lantern", "2×lantern", "2 lantern", "2 pcs lantern", "2\tlantern", "2,lantern", "2 - lantern",
		"lantern x2", "lantern x 2", "lantern ×2", "lantern 2x", "lantern (2)", "lantern (x2)", "lantern, 2", "lantern,2", "lantern;2", "lantern\t2",
		"lantern: 2", "lantern - 2", "lantern, qty 2", "lantern - x2", `"lantern","2"`, `"lantern",2`,
		"- 2 lantern", "* 2x lantern", "•\t2x lantern", "- [ ] 2x lantern", "7. lantern x2", "3) 2x lantern", "  2x\u00a0lantern  ",
	} {
		if got := say(t, line); got != "2 lantern" {
			t.Errorf("%q gave %q", line, got)
		}
	}
}

func TestNumbersThatBelongToTheName(t *testing.T) {
	for _, name := range []string{
		"2 person tent", "2-person tent", "2x4 lumber", "2 x 4 lumber", "lumber 2 x 4", "lumber 2x4", "3M tape", "12 V battery", "10 mm socket", "1.5 litre bottle",
		"0603 resistor", "100 uF capacitor", "7up", "555", "Poco X2", "Almanac (2027)", "M3 x 10", "iPhone 15", "490-3290-1-ND", "500 g flour",
	} {
		if got := say(t, name); got != "1 "+name {
			t.Errorf("%q gave %q", name, got)
		}
		for _, counted := range []string{"3x " + name, name + "\t3"} {
			if got := say(t, counted); got != "3 "+name {
				t.Errorf("%q gave %q", counted, got)
			}
		}
	}
}

func TestRead(t *testing.T) {
	const camping = "1 tent; 2 lantern"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("item\tqty\r\ntent\t1\r\nlantern\t2\r\n")
	for name, c := range map[string]struct{ data, want string }{
		"repeats":           {"Camping:\n\ntent\nlantern\n# spare\nLantern\n", camping},
		"table":             {"item,quantity\ntent,1\nlantern,2\n", camping},
		"as saved":          {"\ufeffOur trip;;\r\r\"Product\";Notes;QTY\rtent;;1,0\r;;\rlantern;bright;2 pcs\rTotal;;3\r", camping},
		"a stray NUL":       {"item,qty\nte\x00nt,1\nlantern,2\n", camping},
		"UTF-16":            {wide, camping},
		"Markdown":          {"| Item | Qty |\n| --- | --- |\n| tent | 1 |\n| lantern | 2 |\n", camping},
		"workbook":          {workbook(t, []any{"Trip"}, []any{"Qty", "Item"}, []any{1, "tent"}, []any{2, "lantern"}), camping},
		"bare workbook":     {workbook(t, []any{"tent", 1}, nil, []any{"lantern", 2}), camping},
		"any_of":            {"item,qty,any_of\ntent,1,T1; T2\n", "1 tent|T1|T2"},
		"numbered BOM":      {"Item,Qty,Designator,Manf,Manf#,MPN 2,Mouser Part Number\n1,2,\"R1,R2\",Acme,A-1,A-2,71-A\n2,1,C1,Acme,,,71-C\n", "2 A-1|A-2|71-A; 1 71-C"},
		"references count":  {"References,Value,MPN,DNP\nR1 R2 R3,1k,A-1,\nR4,2k,A-2,DNP\nR5-R9,3k,A-3,\n", "3 A-1; 5 A-3"},
		"quote sheet":       {"Parts,,,Mouser,Farnell,Arrow,TME,RS\nRefs,Manf#,Qty,Cat#,Cat#\nR1,A-1,2,71-A,\n,,,,,Total purchase:\nR2,,,,\n", "2 A-1|71-A; !5"},
		"namesakes":         {"name,sku,qty\nresistor,R-1,1\nresistor,R-2,2\n", "1 R-1; 2 R-2"},
		"faults":            {"item,qty\ntent,\n,2\nmat,1.5\nrope,1,5\npeg,1.200\nstove,0\ncup,\"1,200\"\n", "1200 cup; !2; !3; !4; !5; !6"},
		"faulty lines":      {"0x tent\n1.5x rope\n-2x mat\ncup\n", "1 cup; !1; !2; !3"},
		"too many":          {"1000000000x peg\npeg\n", "1000000000 peg; !2"},
		"unknown column":    {"item,wanted\ntent,2\n", "?wanted"},
		"two quantities":    {"item,qty,quantity\ntent,1,2\n", "?quantity"},
		"only a header":     {"item,qty\n", "The list has no items."},
		"another format":    {"%PDF-1.7\n", "The list is neither a table nor lines of text."},
		"past the line cap": {strings.Repeat("a\n", list.MaxLines+1), "The list is past the limit of 20,000 lines."},
	} {
		if got := say(t, c.data); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func workbook(t *testing.T, rows ...[]any) string {
	t.Helper()
	book := excelize.NewFile()
	for i, row := range rows {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestPublishedBOM(t *testing.T) {
	dir := cmp.Or(os.Getenv("REHEARSAL_CATALOGS"), "../../../../../../shared/data/catalogs")
	bom, err := os.ReadFile(filepath.Join(dir, "bom_1click.tsv"))
	if err != nil {
		t.Skip("the published catalogs are absent; REHEARSAL_CATALOGS names their folder")
	}
	var facts struct {
		BOM map[string]int64 `json:"bom_1click.tsv"`
	}
	data, _ := os.ReadFile(filepath.Join(dir, "FACTS.json"))
	if err := json.Unmarshal(data, &facts); err != nil {
		t.Fatal(err)
	}
	l, err := list.Read(bom, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := l.Summed()
	led := slices.IndexFunc(got.Items, func(item doc.Item) bool { return item.Name == "SML-D12Y8WT86" })
	if int64(got.Lines) != facts.BOM["lines"] || got.Units != facts.BOM["total_qty"] || led < 0 || got.Items[led].Quantity != facts.BOM["qty_SML_D12Y8WT86"] {
		t.Errorf("got %+v, want %v", got, facts.BOM)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"2x lantern\ntent x1\n", "item;qty\ntent;1\n", "References\tQty\tMPN\tDigikey\nR1\t1\tA\tB\n", "\"\n1.\n- [x]\n", "PK\x03\x04xl/workbook.xml"} {
		f.Add([]byte(seed))
	}
	for _, cases := range []map[string]tableCase{exports, names, quantities} {
		for _, c := range cases {
			f.Add([]byte(c.data))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := list.Read(data, nil)
		if err != nil {
			if why := refusal.As(err); why == nil || len(why.Problems) != 1 {
				t.Fatalf("not a refusal with one problem: %v", err)
			}
			return
		}
		for _, item := range l.Summed().Items {
			if item.Name == "" || item.Quantity < 1 || item.Quantity > doc.MaxQuantity {
				t.Fatalf("unsound item %+v", item)
			}
		}
	})
}

func TestABoardEditorsBOM(t *testing.T) {
	if got := say(t, "Id;Designator;Footprint;Quantity;Designation;Supplier and ref\n1;\"R1,R2\";R_0603;2;10k;;;\n"); got != "2 10k" {
		t.Errorf("got %q", got)
	}
	if got := say(t, "Designation,Value,Qty\nR1,10k,2\n"); got != "2 10k" {
		t.Errorf("got %q", got)
	}
}
