package list_test

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
)

func TestAHeaderMayHoldANumber(t *testing.T) {
	sayAll(t, map[string]string{
		"Item,Qty,2027 / pens,2,new / tape,3,old": "2 pens; 3 tape",
		"Item,Qty,1 / pens,2,new / tape,3,old":    "2 pens; 3 tape",
		"Item,2027 / pens,20 / tape,7":            "?2027",
		"Tuote;Kpl;2027 / teltta;2; / matto;5;":   "?Kpl",
		"Name:,Trip,Qty:,5 / Item,Qty / pens,2":   "2 pens",
		"diary,2027 / pens,20":                    "2027 diary; 20 pens",
	})
}

func TestAPlaceholderRowIsNoHeader(t *testing.T) {
	sayAll(t, map[string]string{
		"Column1,Column2 / Item,Qty / pens,2":                     "2 pens",
		"Column1;Column2 / Tuote;Kpl / teltta;2 / matto;5":        "?Kpl",
		"Parts,Unnamed: 1 / Tuote,Kpl / teltta,2 / matto,5":       "?Kpl",
		"Unnamed: 0,Unnamed: 1 / Trip, / Tuote,Anzahl / teltta,2": "2 teltta",
		"Column1,Column2 / tent,2 / mat,5":                        "?Column2",
	})
	if got := sayWith(t, "Column 1;Column 2\nTuote;Kpl\nteltta;2\nmatto;5\n", columns.Answers{"column 2": "quantity"}); got != "2 teltta; 5 matto" {
		t.Errorf("got %q", got)
	}
}
