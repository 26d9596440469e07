package backend

import (
	"context"
	"fmt"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

func TestOnlyTheEndOfAnExecutionHasReceiptsSigned(t *testing.T) {
	var config *service.Config
	r := apptest.New(t, home.Options{Adjust: func(c *service.Config) { config = c }}, apptest.Fixed...)
	run := r.Go().ID
	_, err := r.Accept(t.Context(), apptest.Shopper, run, "B")
	r.Must(err)
	finished, err := r.Settle(t.Context(), apptest.Shopper, run, apply.Settlement{Order: "B"})
	r.Must(err)
	key := store.Key{Org: apptest.Shopper.Org, Collection: "purchase-heads", ID: run}
	r.Must(config.Records.Commit(t.Context(), nil, []store.Write{{Record: store.Record{Key: key}, Delete: true}}))

	handle := SignFinishedPurchases(*config, func(context.Context, []byte) ([]byte, error) { return []byte("a request"), nil })
	event := fmt.Sprintf(`{"detail-type": "Step Functions Execution Status Change", "detail": {"status": "SUCCEEDED", "input": %q}}`,
		fmt.Sprintf(`{"org": %q, "run": %q}`, key.Org, run))
	for _, request := range []string{fmt.Sprintf(`{"body": %q}`, event), `{"headers": {"detail-type": "x", "detail": "y"}}`} {
		output, err := handle(t.Context(), []byte(request))
		if _, absent := config.Records.Get(t.Context(), key); err != nil || string(output) != "a request" || absent == nil {
			t.Errorf("%s gives %s, %v", request, output, err)
		}
	}
	_, err = handle(t.Context(), []byte(event))
	if head, _ := config.Records.Get(t.Context(), key); err != nil || head.Tag != string(finished.Head) {
		t.Errorf("got %+v, %v", head, err)
	}
}
