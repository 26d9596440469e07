package value_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/value"
)

func TestPacksInWords(t *testing.T) {
	// A count of 0 stands for a pack that cannot be read.
	for written, want := range map[string]int64{
		"12": 12, "EA": 1, "1 box": 1, "1 packet (20)": 20, "12/BX": 12, "BX/12": 12, "Box of 1,000": 1000, "box of 1 200": 1200, "12-pack": 12, "2 dozen": 24, "Karton à 6": 6,
		"6 x 330 ml": 6, "454g x12": 12, "6/1LB": 6, "500 g": 1, "2.5 kg bag": 1, "10er Pack": 10,
		"2 boxes (12)": 0, "2 x 12": 0, "10 x 20 cm": 0, "3/4 oz": 0, "10-12 pcs": 0, "1.5 boxes": 0, "5M/BX": 0, "T-100": 0, "12 blisters": 0, "0 pcs": 0,
	} {
		if got, fault := (value.Notation{}).Pack(written); got != want || (fault == nil) != (want > 0) {
			t.Errorf("%q is a pack of %d (%v), want %d", written, got, fault, want)
		}
	}
}
