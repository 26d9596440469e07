package api_test

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

func TestAnyPlanCanBeReadAndOnlyTheAcceptedOneHasSheets(t *testing.T) {
	s := openSite(t, auth.Settings{}, nil)
	run := s.finish(`{"example":"camping"}`)
	if list := decoded[orders.BuyingList](s, 200, "GET "+run+"/orders?plan=C", ""); list.Total != 12900 || list.Len() != 2 {
		t.Errorf("plan C buys %+v", list)
	}
	for _, route := range []string{"/orders", "/fallbacks", "/orders.csv?file=A.csv", "/orders.zip"} {
		s.refuses(404, refusal.NoBrief, "GET "+run+route, "")
	}
	s.want(200, "POST "+run+"/accept", recommended(s, run))

	sheet := s.want(200, "GET "+run+"/orders.csv?file=A.csv", "")
	zipped := s.want(200, "GET "+run+"/orders.zip", "")
	archive := buytest.Must(zip.NewReader(strings.NewReader(zipped), int64(len(zipped))))
	if !strings.Contains(sheet, "1,A,lantern,lantern,lantern,2,1,2,2,15.00,30.00,33.00,USD") || string(buytest.Must(fs.ReadFile(archive, "A.csv"))) != sheet {
		t.Errorf("the sheet is wrong, or is not the zip's:\n%s", sheet)
	}
	page := decoded[purchases.FallbackPage](s, 200, "GET "+run+"/fallbacks?from=2", "")
	if second := page.Fallbacks[0]; second.Fallback.Number != 2 || page.Next != 0 ||
		!strings.Contains(s.want(200, "GET "+run+"/orders.csv?fallback=2&file="+second.Orders[0].Sheet, ""), ",B,tent,") {
		t.Errorf("the fallbacks are %+v", page)
	}
	for _, route := range []string{"/orders?plan=nobody", "/orders?fallback=99", "/orders.csv?file=B.csv", "/orders.csv?file=../A.csv"} {
		s.refuses(404, refusal.NotFound, "GET "+run+route, "")
	}
}
