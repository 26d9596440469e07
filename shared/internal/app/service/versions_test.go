package service_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/apptest"
	"github.com/rehearsal/rehearsal/shared/internal/app/home"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// anotherRelease is evidence in which each file is first written as another release would have written it.
type anotherRelease struct {
	store.Evidence
	edit func(o store.Object, data []byte) []byte
	// cutOff makes that release stop after each file that it changes, so that this one runs the task again.
	cutOff  bool
	written *sync.Map
}

func (r anotherRelease) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	if _, again := r.written.LoadOrStore(o, true); again {
		return r.Evidence.Put(ctx, o, write)
	}
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return err
	}
	edited := r.edit(o, data.Bytes())
	if err := store.PutBytes(ctx, r.Evidence, o, edited); err != nil || !r.cutOff || bytes.Equal(edited, data.Bytes()) {
		return err
	}
	return errors.New("the release was replaced")
}

func begunBy(t *testing.T, other anotherRelease) *apptest.Rig {
	return apptest.New(t, home.Options{
		Sleep: func(context.Context, time.Duration) error { return nil },
		Adjust: func(c *service.Config) {
			other.Evidence, other.written = c.Evidence, new(sync.Map)
			c.Evidence = other
		},
	}, apptest.Fixed...)
}

func verified(r *apptest.Rig, run string) audit.Verification {
	var zipped bytes.Buffer
	r.Must(r.Zip(r.T.Context(), who, run, &zipped))
	return buytest.Must(audit.File("run.zip", bytes.NewReader(zipped.Bytes()), int64(zipped.Len()), audit.Options{}))
}

const offersWithCodes = "supplier,item,sku,mpn,price,currency,shipping,delivery\n" +
	"B,tent,T-1,TX9,129,USD,10,42h\nB,lantern,L-1,LX2,20,USD,10,42h\n" +
	"A,tent,,,109,USD,10,24h\nA,lantern,,,15,USD,10,24h\nC,tent,,,99,USD,10,120h\nC,lantern,,,10,USD,10,120h\n"

func withCodes(r *apptest.Rig) *apptest.Rig {
	r.Edit("offers.csv", string(r.Read("offers.csv")), offersWithCodes)
	return r
}

func TestARunFrozenInTheFirstVersionStaysInItToTheEnd(t *testing.T) {
	codes := regexp.MustCompile(`,"(sku|mpn)":"[^"]*"`)
	r := withCodes(begunBy(t, anotherRelease{edit: func(o store.Object, data []byte) []byte {
		if !strings.HasSuffix(o.Name, "/snapshot.json") {
			return data
		}
		first := strings.NewReplacer("rehearsal.snapshot/2", "rehearsal.snapshot/1", `"rules":2`, `"rules":1`).Replace(string(data))
		return codes.ReplaceAll([]byte(first), nil)
	}}))
	run := r.Go()
	report, brief := buytest.Must(r.Report(t.Context(), who, run.ID)), buytest.Must(r.Accept(t.Context(), who, run.ID, "B"))
	if later := regexp.MustCompile(`"(version|page|sku|untaxed|left_out|robustness)":`).Find(append(report, brief...)); later != nil {
		t.Errorf("its report or brief has %s", later)
	}
	if list := buytest.Must(r.Orders(t.Context(), who, run.ID, purchases.OrdersQuery{})); list.Total != 17900 || list.Orders[0].Lines[0].SKU != "tent" {
		t.Errorf("its orders are %+v", list)
	}
	if v := verified(r, run.ID); !v.OK || !strings.Contains(strings.Join(v.Checked, " "), "1 order sheet") {
		t.Errorf("its bundle: %+v", v)
	}
}

func TestAChangedSKUStopsADecision(t *testing.T) {
	r := withCodes(apptest.New(t, home.Options{}, apptest.Fixed...))
	run := r.Go()
	r.Edit("offers.csv", "T-1", "T-2")
	_, err := r.Accept(t.Context(), who, run.ID, "B")
	if !refusal.Is(err, refusal.SourceChanged) || !strings.Contains(strings.Join(refusal.As(err).Changes, "."), "went from T-1 to T-2") {
		t.Errorf("got %v", err)
	}
}

func TestARunIsResumedByAReleaseThatWordsItDifferently(t *testing.T) {
	replacing := func(pairs ...string) anotherRelease {
		return anotherRelease{cutOff: true, edit: func(o store.Object, data []byte) []byte {
			if o.Writer != "verify" && !strings.HasSuffix(o.Name, "/report.json") {
				return data
			}
			return []byte(strings.NewReplacer(pairs...).Replace(string(data)))
		}}
	}
	r := begunBy(t, replacing("verything arrives", "ll of it comes", "Buy from", "Shop at"))
	run := r.Go()
	if report := r.ReportOf(run); !strings.HasPrefix(report.Answer, "Shop at B") || run.Result.Answer != report.Answer {
		t.Errorf("the report says %q, and the run %q", report.Answer, run.Result.Answer)
	}
	buytest.Must(r.Accept(t.Context(), who, run.ID, "B"))
	if v := verified(r, run.ID); !v.OK || !strings.Contains(strings.Join(v.NotChecked, " "), "cells.jsonl and report.json") {
		t.Errorf("its bundle: %+v", v)
	}
	for _, fact := range []string{`"spend":17900`, `"quoted":17900`} {
		if run := begunBy(t, replacing(fact, fact+"0")).Go(); run.Status != runs.Failed {
			t.Errorf("with %s changed, the run is %s", fact, run.Status)
		}
	}
}
