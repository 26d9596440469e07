package goods_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/goods"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/value"
)

func TestPacksInWords(t *testing.T) {
	// A count of 0 stands for a pack that cannot be read.
	for written, want := range map[string]int64{
		"12": 12, "EA": 1, "1 box": 1, "1 packet (20)": 20, "12/BX": 12, "BX/12": 12, "Box of 1,000": 1000, "box of 1 200": 1200, "12-pack": 12, "2 dozen": 24, "Karton à 6": 6,
		"6 x 330 ml": 6, "454g x12": 12, "6/1LB": 6, "500 g": 1, "2.5 kg bag": 1, "10er Pack": 10,
		"2 boxes (12)": 0, "2 x 12": 0, "10 x 20 cm": 0, "3/4 oz": 0, "10-12 pcs": 0, "1.5 boxes": 0, "5M/BX": 0, "T-100": 0, "12 blisters": 0, "0 pcs": 0,
	} {
		if got, fault := goods.Pack(value.Notation{}, written); got != want || (fault == nil) != (want > 0) {
			t.Errorf("%q is a pack of %d (%v), want %d", written, got, fault, want)
		}
	}
}

func TestDelivery(t *testing.T) {
	// "!" stands before a part of the fault's cause.
	for written, want := range map[string]string{
		"42h": "42h", "3 Days": "3 days", "2 weeks": "14 days", "2-4 business days": "4 business days", "2 to 4 working days": "4 business days",
		"24–48 h": "48h", "24h-2 days": "2 days", "next day": "1 day", "next business day": "1 business day", "1.5 days": "36h", "within 5 days": "5 days",
		"2027-06-25": "2027-06-25", "5-3 days": "!backwards", "3": "!no unit", "3-5": "!no unit", "soon": "!neither", "": "!neither",
	} {
		got, fault := goods.Delivery(value.Notation{}, written)
		cause, faulty := strings.CutPrefix(want, "!")
		if faulty != (fault != nil) || faulty && !strings.Contains(fault.Cause, cause) || !faulty && got.String() != want {
			t.Errorf("%q = %v (%v), want %s", written, got, fault, want)
		}
	}
}

func TestWhatIsReadFitsASnapshot(t *testing.T) {
	if value.MaxQuantity != doc.MaxQuantity || value.MaxSpan != doc.MaxDelay {
		t.Error("the limits of package value differ from those of a snapshot")
	}
}
