package emulated

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// applies buys a plan through a lost reply, and has a job zip the proof.
func (r *rig) applies(t *testing.T) {
	shop := httptest.NewUnstartedServer(nil)
	defer shop.Close()
	id := r.await(t, r.begin(t, oneShard+"\nsuppliers: {B: {ucp: 'http://"+shop.Listener.Addr().String()+"/B'}}\n"), runs.Open).ID
	r.refused(t, refusal.NoBrief, "POST /runs/"+id+"/apply", nil)
	r.ok(t, "POST /runs/"+id+"/accept", object{"plan": "B"})
	snapshot := must(doc.ReadSnapshot([]byte(unzip(r.ok(t, "GET /runs/"+id+"/bundle.zip", nil))[doc.SnapshotFile])))
	box := sandbox.New(snapshot, sandbox.Options{Disruptions: []doc.Disruption{{Kind: doc.LostReply}}})
	shop.Config.Handler = box
	shop.Start()

	got := as[receipt.Receipts](r.ok(t, "POST /runs/"+id+"/apply", nil))
	eventually(t, "the receipts", func() bool {
		got = as[receipt.Receipts](r.ok(t, "GET /runs/"+id+"/receipts", nil))
		return got.State == receipt.Finished
	})
	r.ok(t, "POST /runs/"+id+"/apply", nil)
	if payments := box.Ledger().Payments; !got.Bought || len(payments) != 1 || payments[0].Amount != 17900 {
		t.Errorf("got %+v and %+v", got, payments)
	}
	zip := r.follow(t, *r.job(t, "bundle", object{"run": id}).Download, nil, http.StatusOK)
	if v := must(audit.File("zip", bytes.NewReader(zip), int64(len(zip)), audit.Options{})); !v.OK || v.Purchase == "" {
		t.Errorf("got %+v", v)
	}
	for _, file := range r.logs {
		if strings.Contains(string(must(os.ReadFile(file))), sandbox.Token) {
			t.Errorf("%s holds the token", file)
		}
	}
}
