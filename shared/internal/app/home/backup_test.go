package home_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
)

func TestApplyingFromACopyOfTheFolderPaysNothingAgain(t *testing.T) {
	s := openShop(t, home.ApplyAtOnce(settings()))
	run, backup := s.signed(lead, buyer), t.TempDir()
	s.Must(os.CopyFS(backup, os.DirFS(s.Data)))
	s.buys(run, purchases.Application{}, 1)

	restored, err := home.Open(backup, home.Options{Now: s.clock.Now, Adjust: home.ApplyAtOnce(settings())})
	s.Must(err)
	defer func() { s.Must(restored.Close()) }()
	got, err := restored.Apply(t.Context(), buyer, run, purchases.Application{})
	s.Must(err)
	if len(s.box.Ledger().Payments) != 1 || !got.Bought || got.Actual.Spend != 17900 || !strings.Contains(got.Receipts[0].Says, "Nothing was paid again") {
		t.Errorf("got %+v, and the ledger %+v", got, s.box.Ledger())
	}
}
