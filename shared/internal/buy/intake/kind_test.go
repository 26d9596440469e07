package intake_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestABoardsPartsWithPricesAreAListUnlessSaidOtherwise(t *testing.T) {
	file := intake.File{Label: "board.csv", Data: []byte("Designator,Footprint,Quantity,Name,Manufacturer Part,Supplier,Supplier Part,Price\n" +
		"\"R1,R2\",R0603,2,10k,RX0603-103,LCSC,C1001,0.001\nC1,C0603,1,100n,CX0603-104,LCSC,C1002,0.002\n")}
	if c, l, err := intake.ReadEither(file, intake.Ref{}, ""); err != nil || c != nil || len(l.Entries) != 2 {
		t.Errorf("got the catalog %v, the list %v and the error %v", c, l, err)
	}
	if c, _, err := intake.ReadEither(file, intake.Ref{}, columns.Catalog); err != nil || len(c.Offers) != 2 {
		t.Errorf("as a catalog, got %v and the error %v", c, err)
	}
}

func fileOf(rows string) intake.File {
	return intake.File{Label: "a.csv", Data: []byte(strings.ReplaceAll(rows, " / ", "\n") + "\n")}
}

func TestAPricedListIsAListUnlessNamedAsACatalog(t *testing.T) {
	for _, rows := range []string{
		"Item,Quantity,Price / pens,13,26.00 / tape,17,8.50 / Total,,34.50",
		"Item,Qty,Price,Vendor,Shipping / pens,13,26.00,North,4 / tape,17,8.50,South,0 / Total,,34.50,,4",
		"Item,Qty,Price,Total / pens,13,2.00,26.00 / tape,17,0.50,8.50 / Total,,,34.50",
	} {
		_, l, err := intake.ReadEither(fileOf(rows), intake.Ref{}, "")
		if err != nil || l == nil || len(l.Entries) != 2 || l.Entries[0].Quantity != 13 || !strings.Contains(strings.Join(l.Warnings, " "), "say that it is a catalog") {
			t.Errorf("%s gave the list %v and the error %v", rows, l, err)
		}
		if c, err := intake.ReadCatalog(fileOf(rows), intake.Options{Budget: "USD"}); err != nil || len(c.Offers) != 2 || len(c.Reading.Questions) > 0 {
			t.Errorf("as a catalog, %s gave %v and the error %v", rows, c, err)
		}
	}
}

func TestAQuantityThatCouldBeAnythingIsAskedAboutUnlessATotalShowsAList(t *testing.T) {
	const rows = "Item,Qty,Price / tent,2,180 / mat,5,90"
	c, _, err := intake.ReadEither(fileOf(rows), intake.Ref{}, "")
	if c == nil || len(c.Reading.Questions) != 1 || !strings.Contains(c.Reading.Questions[0].Why, "shopping list") {
		t.Errorf("got the catalog %v and the error %v", c, err)
	}
	if _, l, err := intake.ReadEither(fileOf(rows+" / ,Total,270"), intake.Ref{}, ""); l == nil || len(l.Entries) != 2 {
		t.Errorf("with a total, got the list %v and the error %v", l, err)
	}
}

func TestAnInventoryOrACartIsACatalog(t *testing.T) {
	for _, rows := range []string{
		"Item,Quantity,Price,Shipping,Delivery / pens,13,2.00,5,2 days",
		"Item,Stock,Price / pens,13,2.00",
		"sku,name,price,quantity / P1,pens,2.00,13 / T1,tape,0.50,17",
		"Supplier,Item,Quantity,Price / North,pens,13,2.00 / South,pens,17,2.10",
		"Mouser No,Order Qty,Price,Ext / 71-A,13,2.00,26.00 / Total,,,26.00",
		"Item,Quantity,Price / pens,1,2.00 / pens,10,1.50",
	} {
		if c, l, err := intake.ReadEither(fileOf(rows), intake.Ref{}, ""); c == nil {
			t.Errorf("%s gave the list %v and the error %v", rows, l, err)
		}
	}
}

func TestAnUnknownHeadingForTheQuantityIsOneQuestion(t *testing.T) {
	for _, rows := range []string{
		"Item,Number / pens,4 / tape,2",
		"Number,Item / 4,pens / 2,tape",
		"Name,Description,Number,Link / pens,blue,4,https://a.example/1 / tape,wide,2,https://a.example/2",
		"Part,Number,Supplier / pens,4,North / tape,2,South",
		"Thing,Number / pens,4 / tape,2",
	} {
		_, l, err := intake.ReadEither(fileOf(rows), intake.Ref{}, "")
		if l == nil || len(l.Questions()) != 1 || l.Questions()[0].Field != "columns.Number" {
			t.Errorf("%s gave the list %v and the error %v", rows, l, err)
		}
		_, l, err = intake.ReadEither(fileOf(rows), intake.Ref{Columns: columns.Answers{"Number": "quantity"}}, "")
		if l == nil || len(l.Entries) != 2 || l.Entries[0].Quantity != 4 {
			t.Errorf("once answered, %s gave the list %v and the error %v", rows, l, err)
		}
	}
}

func TestAnAnswerForATableWithNoHeadingsSaysHowToNameAColumn(t *testing.T) {
	_, _, err := intake.ReadEither(fileOf("tent;2;109,50 / mat;3;9,90"), intake.Ref{Columns: columns.Answers{"Qty": "quantity"}}, "")
	if refused := refusal.As(err); refused == nil || !strings.Contains(refused.Problems[0].Remedy, `no row of headings, so name a column by its place, as in "column 1"`) {
		t.Errorf("got %v", err)
	}
}
