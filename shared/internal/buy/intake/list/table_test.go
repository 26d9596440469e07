package list_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
)

// A tableCase is a file and what [say] makes of it, in which "?DK" is a question about the column DK.
type tableCase struct{ data, want string }

var exports = map[string]tableCase{
	"KiCad 9": {"Reference,Qty,Value,DNP,Exclude from BOM,Exclude from Board,Footprint,Datasheet\nC1-C3,3,100n,,,,Capacitor_SMD:C_0402,~\nC4,1,100n,,,Excluded from board,Capacitor_SMD:C_0805,~\n" +
		"R1,1,0R,DNP,,,R_0402,~\nH1,1,Hole,,Excluded from BOM,,M3,~\n", "3 100n, C_0402; 1 100n, C_0805"},
	"KiCad 5, every part and then groups": {"Source:,a.sch\nComponent Count:,3\n\nIndividual Components:\n\nItem,Qty,Reference(s),Value,LibPart,Footprint\n,,C1,1u,Device:C,C_0603\n,,C2,1u,Device:C,C_0603\n\n" +
		"Collated Components:\n\nItem,Qty,Reference(s),Value,LibPart,Footprint\n1,2,\"C1, C2\",1u,Device:C,C_0603\n", "2 1u"},
	"KiCad 5, by footprint": {"Ref,Qnty,Value,Cmp name,Footprint,Description,Vendor\n\"R1, R2, \",2,10k,R,R_0603,Resistor,\n", "2 10k"},
	"KiCad in German":       {"ID;Bezeichner;Gehäuse;Stückzahl;Bezeichnung;Anbieter und Referenz;\n1;R1,R2;R_0603;2;10k;;;\n", "2 10k"},
	"KiCad's own fields":    {"ref,value,footprint,Field1,Field2\nC1,1u,~,900-11-1-ND,Digikey\nC2,1u,~,900-11-1-ND,Digikey\n", "2 900-11-1-ND"},
	"KiCad's mixed group":   {"Reference,Qty,Value,MPN\nR1,1,1k,ZR-1K\n\"R2,R3\",2,2k,-- mixed values --\n", "1 ZR-1K; !3"},
	"KiBoM": {"Component,Description,Part,References,Value,Footprint,Quantity Per PCB,Build Quantity\n1,Unpolarized capacitor,C,C1 C2,100n,C_0603,2,10\n2,Resistor,R,R1,1k,R_0603,1 (DNF),0\n" +
		"3,Resistor,R,R2,2k,R_0603,1 (DNC),5\n\n\nComponent Groups:,3\nNumber of PCBs:,5\n", "10 100n; 5 2k"},
	"JLCPCB":  {"Comment,Designator,Footprint,LCSC Part #\n220n,C1-C4,0603,C9000003\n15k,\"R1-R3,R7\",0603,C9000004\n10k/NC,R9,0603,C9000005\n", "4 C9000003; 4 C9000004"},
	"EasyEDA": {"ID\tName\tDesignator\tFootprint\tQuantity\tManufacturer Part\tManufacturer\tSupplier\tSupplier Part\tPrice\n1\t100nF\tC1,C2\tC0402\t2\tZC-104\tAcme\tLCSC\tC9001\t0.01\n2\t1k\tR1\tR0402\t1\t\t\tLCSC\tC9002\t\n", "2 ZC-104|C9001; 1 C9002"},
	"Eagle, by value": {"Qty;Value;Device;Package;Parts;Description;MF;MPN;OC_FARNELL;POPULARITY;\n2;1u;C-EU;C0805;C7, C8;CAPACITOR;;;unknown;88;\n1;;PINHD-1X6;1X06;JP1;PIN HEADER;;;;41;\n" +
		"1;555;555D;SO8;IC1;TIMER;Acme;QX-555;1234567;3;\n", "2 1u; 1 PINHD-1X6; 1 QX-555|1234567"},
	"Eagle, by part": {"Part;Value;Device;Package\nC1;1u;C-EU;C0805\nC2;1u;C-EU;C0805\nR1;1k;R-EU;R0805\n", "2 1u; 1 1k"},
	"Eagle, as text": {"Partlist exported from a.sch\n\nQty Value Device    Package Parts  Description\n2   1u    C-EU      C0805   C7, C8 CAPACITOR, European\n1         PINHD-1X6 1X06    JP1    PIN HEADER\n", "2 1u; 1 PINHD-1X6"},
	"Altium":         {"Comment,Description,Designator,Footprint,LibRef,Quantity\n47k,Thin film resistor,\"R1, R2, R3\",R0603,Res,3\n47k,Rotary potentiometer,RV1,POT,Pot,1\n", "3 47k, Thin film resistor; 1 47k, Rotary potentiometer"},
	"Altium's supply chain": {"Line #,Name,Description,Designator,Quantity,Fitted,Manufacturer 1,Manufacturer Part Number 1,Manufacturer Lifecycle 1,Manufacturer Part Number 2,Supplier 1,Supplier Part Number 1," +
		"Supplier Order Qty 1,Supplier Stock 1,Supplier Unit Price 1,Supplier Subtotal 1\n1,1k,Resistor,\"R1, R2\",2,Fitted,Acme,ZR-1K,Volume Production,YR-1K,Mouser,71-ZR1K,10,5000,0.1,1\n" +
		"2,2k,Resistor,R3,1,Not Fitted,Acme,ZR-2K,Obsolete,,Mouser,71-ZR2K,10,70,0.1,1\n", "2 ZR-1K|YR-1K|71-ZR1K"},
	"Digi-Key's cart": {"Index,Quantity,Part Number,Manufacturer Part Number,Description,Customer Reference,Available,Backorder,Unit Price,Extended Price USD\n1,3,900-HD20-ND,HD20,HEADER,J1,2,1,2.00000,6.00\n" +
		"2,10,900-ZR1-ND,ZR1,RES,,10,0,0.1,1.00\n,,,,,,,,Subtotal,7.00\n", "3 HD20|900-HD20-ND; 10 ZR1|900-ZR1-ND"},
	"Mouser's order": {"Sales Order #,Line,Mouser #,Mfr. #,Desc.,Customer #,Order Qty.,Price (USD),Ext.: (USD)\n2700001,1,71-ZR1,ZR1,Resistor,,25,$0.41,$10.25\n", "25 ZR1|71-ZR1"},
	"LCSC's order": {"LCSC Part Number,Manufacture Part Number,Manufacturer,Customer NO.,Package,Description,RoHS,Order Qty.,Min\\Mult Order Qty.,Unit Price($),Order Price($)\n" +
		"C9001,ZC-104,Acme,,0402,100nF,YES,500,100\\100,0.0012,0.6\n", "500 ZC-104|C9001"},
	"positions": {"Designator,Val,Package,Mid X,Mid Y,Pad X,Rotation,Layer\nC1,1u,0603,1.5mm,2mm,1.1mm,90,top\nC2,1u,0603,7mm,2mm,6.6mm,180,bottom\n", "2 1u"},
}

var names = map[string]tableCase{
	"a placeholder":               {"Designator,Qty,Mfg Part #,Description\n\"C1,C2\",2,Any brand,18pF capacitor\nR1,1,TBD,220R resistor\nU1,1,QX-4410,Timer\n", "2 18pF capacitor; 1 220R resistor; 1 QX-4410"},
	"a placeholder in Polish":     {"Qty,MPN,Description\n2,dowolny,18pF\n1,dowolny,220R\n", "2 18pF; 1 220R"},
	"a size for a part number":    {"Qty,MPN,Value\n2,SMD 0603,1k\n1,SMD 0603,2k\n", "2 1k; 1 2k"},
	"a number like a size":        {"Qty,SKU,Description\n2,8000K700,sheet\n1,8000K700,acrylic\n", "3 8000K700"},
	"designators as Part #":       {"Part #,Qty,Description,Mfr. #\nJP1,1,Male header 1x4,\n\"R2,3\",2,330R resistor,ZR-330\n", "1 Male header 1x4; 2 ZR-330"},
	"codes like designators":      {"SKU,Qty,Description\nD2,5,Dowel\nC4,1,Envelope\n", "5 D2; 1 C4"},
	"a reference that is a code":  {"Référence;Désignation;Quantité\nST-10422;Stylo bleu;12\n", "12 ST-10422"},
	"sizes and colours":           {"Item,Size,Colour,Qty\nT-shirt,M,red,1\nT-shirt,L,red,2\nT-shirt,L,blue,3\nT-shirt,M,red,4\ncap,,red,1\n", "5 T-shirt, M; 2 T-shirt, L, red; 3 T-shirt, L, blue; 1 cap"},
	"one style in two sizes":      {"SKU,Size,Qty\nG500,M,1\nG500,L,2\n", "1 G500, M; 2 G500, L"},
	"voltages in any language":    {"Ref,Value,Napięcie\nC1,1u,16V\nC2,1u,50V\nC3,1u,16V\n", "2 1u, 16V; 1 1u, 50V"},
	"lengths":                     {"Item,Screw length,Qty\nM3 screw,10,4\nM3 screw,20,8\n", "4 M3 screw, 10; 8 M3 screw, 20"},
	"kinds of designator":         {"Ref,Value\nR1,10k\nRV1,10k\nR2,10k\n", "2 10k (R1); 1 10k (RV1)"},
	"links":                       {"Item,Qty,Link\nmotor,1,https://a.example/1\nmotor,2,https://a.example/2\n", "1 motor (line 2); 2 motor (line 3)"},
	"one with no number":          {"Name,SKU,Qty\nscrew,S-1,1\nscrew,,2\n", "1 S-1; 2 screw"},
	"one number, two labels":      {"Ref,Value,MPN\nSW1,RESET,ZS-1\nSW2,BOOT,ZS-1\n", "2 ZS-1"},
	"notes":                       {"Item,Qty,Notes,Requested by\npens,1,urgent,Sales\npens,2,,Support\n", "3 pens"},
	"alternates":                  {"Qty,MPN,Alt. Manufacturer,Alt. MPN 1,Substitutes\n1,ZA-1 or ZA-2,Acme,\"ZB847,215\",ZC-1; ZD-1\n", "1 ZA-1|ZA-2|ZB847,215|ZC-1|ZD-1"},
	"alternates in rows":          {"Designator,Value,Qty,MPN\nR1,1k,1,ZR-1K\n,,,YR-1K\nR1,1k,1,XR-1K\nR2,2k,1,ZR-2K\n", "1 ZR-1K|YR-1K|XR-1K; 1 ZR-2K"},
	"a part and its socket":       {"Designator,Value,Qty,MPN\nU1,Timer,1,QX-555\nU1,Socket,1,ZS-8\n", "1 QX-555; 1 ZS-8"},
	"sections and charges":        {"Item,Qty,Price\nKITCHEN,,\ncup,2,1.00\nShipping,,5.00\n,Total,7.00\n", "2 cup"},
	"a kind and its value":        {"Part,Value,Qty\nResistor,10k,2\nCapacitor,1u,1\n", "2 Resistor, 10k; 1 Capacitor, 1u"},
	"no alternate":                {"Qty,MPN,Alternate\n1,ZA-1,no substitutes\n", "1 ZA-1"},
	"materials":                   {"Material,Description,Qty\nacrylic sheet,for the lid,2\n", "2 acrylic sheet"},
	"notes under the row numbers": {"Item #,Ref Des,Qty,Mfg Part #,Description / Value\n1,U1,1,QX-555,Timer\n4,C1,1,,1u\nNeed a quote?,,,,\nClick here,,,,\nApproved,,,,Notes\n", "1 QX-555; 1 1u"},
	"sections after a blank line": {"Part,Desc,Qty\n\nMechanics,,\nbelt,630 mm,4\nglue,,\nnut,M3,9\n", "4 belt; 9 nut; !5"},
	"a part with no quantity":     {"Ref,Description,MPN\nR1,1k,ZR-1K\n,Power adapter,\n", "1 ZR-1K; !3"},
}

var quantities = map[string]tableCase{
	"a quantity beats designators": {"Quan,P/N,Ref\n5,900-CAP47-ND,C1 C2\n", "5 900-CAP47-ND"},
	"ranges":                       {"Ref,Value\nR1 - R3,a\nR4..R5,b\nC1~3,c\n\"D08-D11, D20\",d\n\"J104,105\",e\nR9-R7,f\nR1-C4,g\nR1-R99999,h\n", "3 a; 2 b; 3 c; 5 d; 2 e; !7; !8; !9"},
	"marks wherever they stand": {"Ref,Value,Qty,MPN,Notes\nR1,1k,1,A-1,\nR2,DNP,1,A-2,\nR3,1k (DNF),1,A-3,\nR4,1k,DNP,A-4,\nR5,1k,1,Do not fit,\nR6,1k,1,A-6,not fitted\nR7 (DNP),1k,1,A-7,\nR8,NC,1,,\n" +
		"U1,DNP3 gateway,1,A-9,\n", "1 A-1; 1 A-9"},
	"a section that is not fitted": {"Ref,Value,Qty\nR1,1k,1\n\nDNP components:\nR2,2k,1\nR3,3k,1\n\nR4,4k,1\n", "1 1k; 1 4k"},
	"a column of what is fitted":   {"Ref,Value,Populate\nR1,1k,yes\nR2,2k,no\nR3,3k,\n", "1 1k; 1 3k"},
	"units":                        {"Item,Qty,Unit\npens,5,each\nink,2,dozen\ntea,3,box of 20\n", "5 pens; 24 ink; 60 tea"},
	"units under any heading":      {"Item,Qty,Jednostka\npens,5,szt\nink,2,doz\n", "5 pens; 24 ink"},
	"units in the cell":            {"Item,Qty\neggs,2 dozen\ntea,2 boxes of 20\nink,3 boxes\n", "24 eggs; 40 tea; !4"},
	"a unit in the heading":        {"Item,Qty (dozen)\neggs,2\n", "24 eggs"},
	"dozens in a line":             {"2 dozen eggs\n", "24 eggs"},
	"three decimals":               {"Artikel;Menge\nStift;2,000\n", "!2"},
	"proved by the prices":         {"Item,Kpl,Hinta,Yhteensä\ncup,4,\"1,50\",\"6,00\"\nmat,2,\"9,25\",\"18,50\"\n", "4 cup; 2 mat"},
	"proved by the designators":    {"Pozice;Hodnota;Ks\nR1,R2;10k;2\nC1;1u;1\n", "2 10k; 1 1u"},
	"one unknown heading":          {"Qty,Osa\n6,bolt\n12,nut\n", "6 bolt; 12 nut"},
	"whole prices":                 {"Item,Qty,Hinta,Yhteensä\ncup,4,2,8\nmat,2,9,18\n", "4 cup; 2 mat"},
	"row numbers and aisles":       {"Rivi,Item,Qty,Aisle,RoHS\n1,cup,4,7,yes\n2,mat,2,3,no\n", "4 cup; 2 mat"},
	"no header, two columns":       {"6,900-CAP47-ND\n12,900-RES10-ND\n", "6 900-CAP47-ND; 12 900-RES10-ND"},
	"no header, with places":       {"2,900-CAP47-ND,C1 C2\n1,900-RES10-ND,R1\n", "2 900-CAP47-ND; 1 900-RES10-ND"},
	"no header, with prices":       {"tent;2;109,50\nmat;3;9,90\n", "2 tent; 3 mat"},
	"lines with commas":            {"pens, blue, 12\npaper, A4, 5\ntent, large\n", "12 pens, blue; 5 paper, A4; 1 tent, large"},
	"lines with decimal commas":    {"1,5 l Milch\n0,5 kg Mehl\n", "1 1,5 l Milch; 1 0,5 kg Mehl"},
	"lines with thousands":         {"1,000 envelopes\n2,500 staples\n", "1000 envelopes; 2500 staples"},
}

func TestTables(t *testing.T) {
	for _, cases := range []map[string]tableCase{exports, names, quantities} {
		for name, c := range cases {
			if got := say(t, c.data); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

// The page sends back every column's meaning, and not only those that were in question.
func TestConfirmingAReadingChangesNothing(t *testing.T) {
	for _, cases := range []map[string]tableCase{exports, names, quantities} {
		for name, c := range cases {
			l := read(t, c.data, nil)
			if l.Reading == nil {
				continue
			}
			answers := columns.Answers{}
			for i, key := range columns.Keys(l.Reading.Header) {
				if answers[key] = l.Reading.Meanings[i]; !columns.List.Knows(answers[key]) {
					t.Errorf("%s: %s has the meaning %q", name, key, answers[key])
				}
			}
			if got := sayWith(t, c.data, answers); got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		}
	}
}

func read(t *testing.T, data string, answers columns.Answers) *list.List {
	t.Helper()
	l, err := list.Read([]byte(data), answers)
	if err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	return l
}

func TestAColumnInDoubtIsOneQuestionWhoseAnswerSettlesIt(t *testing.T) {
	for _, c := range []struct{ data, column, answer, want string }{
		{"item,wanted\ntent,1\nmat,2\n", "wanted", "quantity", "1 tent; 2 mat"},
		{"Tuote;Kpl\nteltta;2\nmatto;5\n", "Kpl", "quantity", "2 teltta; 5 matto"},
		{"Item,単価,個数,小計\ncup,840,2,1680\nmat,500,3,1500\n", "個数", "quantity", "2 cup; 3 mat"},
		{"Ref,Value,Kpl\nR1,1k,10\nR2,2k,25\n", "Kpl", "quantity", "10 1k; 25 2k"},
		{"Item,Qty,Order Qty\ntent,1,2\nmat,2,7\n", "Order Qty", "quantity", "2 tent; 7 mat"},
		{"Item,Qty,Order Qty\ntent,1,2\nmat,2,7\n", "Order Qty", "ignore", "1 tent; 2 mat"},
		{"Ref,Value,Qty,10 плат\nR1 R2,1k,2,20\n", "10 плат", "total", "20 1k"},
		{"Item,Qty,Batch of 5\ncup,2,10\nmat,1,5\n", "Batch of 5", "total", "10 cup; 5 mat"},
		{"SKU,Qty,Koko\nG500,1,M\nG500,2,L\n", "Koko", "detail", "1 G500, M; 2 G500, L"},
		{"Item,Qty,Pack size\npens,2,12\ntape,3,1\n", "Pack size", "pack", "24 pens; 3 tape"},
		{"Item,Qty,Unit,Per box\npens,2,box,12\ntape,3,each,6\n", "Per box", "pack", "24 pens; 3 tape"},
		{"Item,Qty,Unit\npaper,2,box\nink,1,dozen\n", "Unit", "unit", "2 paper; 12 ink"},
		{"Item,Qty (boxes)\npaper,2\n", "Qty (boxes)", "quantity", "2 paper"},
		{"Item,Qty,Have\npens,5,2\ntape,3,4\n", "Have", "have", "3 pens"},
		{"Item,Qty,Spares\npens,5,2\ntape,3,\n", "Spares", "spare", "7 pens; 3 tape"},
		{"Item,Qty,Kupić\npens,5,tak\ntape,3,nie\n", "Kupić", "buy", "5 pens"},
		{"Item,Qty,Done\npens,5,x\ntape,3,\n", "Done", "dnp", "3 tape"},
		{"Item,Qty,Bought\npens,5,1\ntape,3,0\n", "Bought", "dnp", "3 tape"},
		{"Ref,Value,Populate\nR1,1k,x\nR2,2k,\n", "Populate", "buy", "1 1k"},
		{"Ref,Value,Huom\nR1,1k,\nR2,2k,ei kalusteta\n", "Huom", "dnp", "1 1k"},
		{"Item,Qty,Notes\npens,5,Owned\ntape,3,wide\n", "Notes", "dnp", "3 tape"},
		{"Ref,Value,Notes\nR1,1k,DNP if powered by USB\nR2,2k,\n", "Notes", "ignore", "1 1k; 1 2k"},
		{"Item,Qty,Väri\npens,5,sininen\npens,3,musta\n", "Väri", "detail", "5 pens, sininen; 3 pens, musta"},
		{"Item,Qty,Pituus\nrope,5,1.5\nrope,3,2.5\n", "Pituus", "detail", "5 rope, 1.5; 3 rope, 2.5"},
		{"Item,Qty,Notes\ncable,5,2 m\ncable,3,5 m\n", "Notes", "detail", "5 cable, 2 m; 3 cable, 5 m"},
		{"Ref,Value,Tilaus\nR1,1k,ZR-1K0\n", "Tilaus", "mpn", "1 ZR-1K0"},
		{"Qty,MPN,Korvaava\n1,ZR-1K0,YR-1K0\n", "Korvaava", "any_of", "1 ZR-1K0|YR-1K0"},
		{"Qty,Osa,Kauppa\n6,bolt,North\n12,nut,North\n", "Osa", "item", "6 bolt; 12 nut"},
	} {
		questions := read(t, c.data, nil).Questions()
		if len(questions) != 1 || questions[0].Field != columns.FieldPrefix+c.column || !strings.Contains(questions[0].Remedy, c.answer) {
			t.Errorf("%q asks %v", c.data, questions)
		}
		if got := sayWith(t, c.data, columns.Answers{c.column: c.answer}); got != c.want {
			t.Errorf("%q with %s as %s: got %q, want %q", c.data, c.column, c.answer, got, c.want)
		}
	}
}

func TestATableWithNoHeaderSaysSo(t *testing.T) {
	const data = "tent, 2, 109\nmat, 3, 9\n"
	questions := read(t, data, nil).Questions()
	if len(questions) != 2 || !strings.Contains(questions[0].Message, "no header row") {
		t.Errorf("it asks %v", questions)
	}
	if got := sayWith(t, data, columns.Answers{"column 2": "quantity", "column 3": "ignore"}); got != "2 tent; 3 mat" {
		t.Errorf("got %q", got)
	}
}

func TestAnAnswerBeatsTheHeading(t *testing.T) {
	if got := sayWith(t, "Item,Qty,Notes,Aisle\nA-1,2,tent,7\n", columns.Answers{"item": "ignore", "Notes": "item", "Aisle": "quantity"}); got != "7 tent" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyWhatOneBoardTakesIsMultiplied(t *testing.T) {
	for _, data := range []string{
		"Value,Qty per board,Total Qty\n1k,2,20\n2k,1,10\n",
		"Value,Quantity (total),Quantity (per board)\n1k,20,2\n2k,10,1\n",
		"Ref,Value,Order Qty,Qty\nR1 R2,1k,20,2\nR3,2k,10,1\n",
		"Ref,Value,Qty,Boards,Total\nR1 R2,1k,2,10,20\nR3,2k,1,10,10\n",
		"Ref,Value,Qty,Qty x10\nR1 R2,1k,2,20\nR3,2k,1,10\n",
		"Value,Qty per board,Order Qty\n1k,2,20\n2k,1,12\n",
		"Ref,Value,Total Qty\nR1 R2,1k,20\nR3,2k,10\n",
		"Ref,Value,Qty\nR1 R2,1k,20\nR3,2k,10\n",
	} {
		l := read(t, data, nil)
		if e := l.Entries[0]; e.Needed(0) != 20 || e.Needed(1) != 2 || e.Needed(25) != 50 || l.Questions() != nil {
			t.Errorf("%q gave %+v and asks %v", data, e, l.Questions())
		}
		if s := l.Summed(); s.Items[0].Quantity != 20 || s.PerBoard[0].Quantity != 2 {
			t.Errorf("%q is shown as %+v", data, s)
		}
		if !strings.Contains(l.TotalNote(0), "are the totals") || !strings.Contains(l.TotalNote(25), "by 25") {
			t.Errorf("%q says %q and %q", data, l.TotalNote(0), l.TotalNote(25))
		}
	}
}

func TestARowThatContradictsItselfIsNamed(t *testing.T) {
	for data, want := range map[string]string{
		"Ref,Value,Qty\nR1,1k,1\nR2 R3 R4,2k,2\n":                           "On line 3, the quantity is 2 for 3 designators",
		"Value,Qty,Total Qty\n1k,1,10\n2k,2,20\n3k,3,35\n":                  "On line 4, the total is 35, though 3 for each of 10 boards make 30.",
		"Item,Qty,Price,Total\ncup,2,1.5,3\nmat,4,2.5,10\npeg,1,0.25,2.5\n": `On line 4, the quantity "1" times "Price" is not "Total"`,
		"Ref,Value,MPN\nR1,1k,ZR-1K\nR2,2k,ZR-1K\n":                         `On line 3, "ZR-1K" has the value "2k", and on line 2 it has "1k".`,
		"Ref,Value,Qty,Price,Total,Notes\nR1 R2,1k,2,0.104,0.21,spare\n":    "",
	} {
		if got := strings.Join(read(t, data, nil).Warnings, " "); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q warns %q", data, got)
		}
	}
}

func TestAnItemKeepsItsPlacesAndThePersonsWords(t *testing.T) {
	items := read(t, "Ref,Value,Description,Footprint,MPN\nR1-R2,10k,Resistor,R_0603,ZR-10K\nR7,10k,Resistor,R_0603,ZR-10K\nC1,1u,,Lib:C_0805,\nJ1,Jack,,,\n", nil).Summed().Items
	var got []string
	for _, item := range items {
		got = append(got, fmt.Sprintf("%s %q %v", item.Name, item.Description, item.References))
	}
	if want := []string{`ZR-10K "10k, Resistor" [R1 R2 R7]`, `1u "1u, C_0805" [C1]`, `Jack "" [J1]`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEvident(t *testing.T) {
	for data, want := range map[string]bool{
		"Item,Qty,price at the corner shop\ncup,2,\n": true,
		"Ref,Value,Price\nR1,1k,0.10\n":               true,
		"Item,Qty,Prise\ncup,2,3\n":                   false,
		"Item,Qty,Kostnad\ncup,2,3.50\n":              false,
		"North,tent,109\nSouth,tent,99\n":             false,
		"Item,Colour\ncup,red\n":                      false,
	} {
		if got := read(t, data, nil).Evident; got != want {
			t.Errorf("%q: Evident is %v", data, got)
		}
	}
}

func TestMergedCells(t *testing.T) {
	for _, c := range []struct {
		rows         [][]any
		merged, want string
	}{
		{[][]any{{"Item", "Size", "Qty"}, {"T-shirt", "M", 1}, {nil, "L", 2}}, "A", "1 T-shirt, M; 2 T-shirt, L"},
		{[][]any{{"Item", "Qty", "Notes"}, {"tent", 2, "green"}, {nil, nil, "2 doors"}}, "AB", "2 tent"},
		{[][]any{{"Item", "Notes"}, {"tent", "green"}, {nil, "2 doors"}}, "A", "1 tent"},
		{[][]any{{"Value", "Qty", "MPN"}, {"1k", 2, "ZR-1K"}, {nil, nil, "YR-1K"}}, "AB", "2 ZR-1K|YR-1K"},
		{[][]any{{"Item", "Qty"}, {"M3 nut", 2}, {"M3 bolt", nil}}, "B", "2 M3 nut; !3"},
	} {
		book, err := excelize.OpenReader(strings.NewReader(workbook(t, c.rows...)))
		for _, column := range strings.Split(c.merged, "") {
			if err == nil {
				err = book.MergeCell("Sheet1", column+"2", column+"3")
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		data, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		if got := say(t, data.String()); got != c.want {
			t.Errorf("%v gave %q, want %q", c.rows, got, c.want)
		}
	}
}

func TestLimitsOnATable(t *testing.T) {
	for want, data := range map[string]string{
		"200,000 designators": "Ref,Value\n" + strings.Repeat("R1-R1999,1k\n", 200),
		"300 columns":         "Item,Qty" + strings.Repeat(",a", 400) + "\ncup,1\n",
		"500,000 cells":       "Item,Qty" + strings.Repeat(",a", 250) + strings.Repeat("\ncup,1", 3000),
	} {
		if got := say(t, data); got != "The list is past the limit of "+want+"." {
			t.Errorf("got %.80q, want the limit of %s", got, want)
		}
	}
}
