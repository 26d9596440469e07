package intake_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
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
