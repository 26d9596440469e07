package apply

import (
	"bytes"
	"net/http/httptest"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
)

func TestAPaymentThatIsLostOverMCPIsTakenOnce(t *testing.T) {
	for _, release := range []string{ucp.Current, ucp.Newest} {
		for _, conditions := range []string{`"lost_reply"`, `"lost_request"`, `["lost_reply", "lost_request", "throttled"]`} {
			t.Run(release+" "+conditions, func(t *testing.T) {
				server := httptest.NewUnstartedServer(nil)
				defer server.Close()
				camping := buytest.Camping()
				camping.Source.Suppliers[0].Terms.UCP = sandbox.Address("http://"+server.Listener.Addr().String(), "A")
				s, _ := buytest.Freeze(t, camping)
				var options sandbox.Options
				if err := options.SetPlays(release, []string{"mcp"}); err != nil {
					t.Fatal(err)
				}
				if err := options.SetConditions(s, []string{conditions}, nil); err != nil {
					t.Fatal(err)
				}
				box := sandbox.New(s, options)
				server.Config.Handler = box
				server.Start()

				r := begun(t, &memoryRecords{}, &skippingClock{s.Request.OrderAt}, s, single(t, s))
				p := r.finish(&ucp.Client{Snapshot: s, Plan: r.basis.Plan, Wallet: wallet(sandbox.Token), Transport: server.Client().Transport, Now: r.clock.Now})
				struck := bytes.Contains(p.Journal, []byte(`"`+doc.Unknown+`"`))
				if paid := box.Ledger().Payments; !struck || outcomes(p) != "a:applied" || len(paid) != 1 || paid[0].Amount != p.Actual.Spend {
					t.Errorf("got %s, with the payments %+v\n%s", outcomes(p), paid, p.Journal)
				}
			})
		}
	}
}
