package allowance_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	minidyn "github.com/truora/minidyn/server"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/dynamo"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/files"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
	"github.com/rehearsal/rehearsal/test/aws/awstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onSQLite(t *testing.T) store.Records {
	records, err := sqlite.Open(filepath.Join(t.TempDir(), "records.db"))
	must(t, err)
	t.Cleanup(func() { must(t, records.Close()) })
	return records
}

func onDynamoDB(t *testing.T) store.Records {
	server := awstest.Serve(t, minidyn.NewServer())
	in := &dynamodb.CreateTableInput{TableName: new("records"), BillingMode: types.BillingModePayPerRequest}
	for i, name := range []string{"pk", "sk"} {
		in.KeySchema = append(in.KeySchema, types.KeySchemaElement{AttributeName: &name, KeyType: []types.KeyType{types.KeyTypeHash, types.KeyTypeRange}[i]})
		in.AttributeDefinitions = append(in.AttributeDefinitions, types.AttributeDefinition{AttributeName: &name, AttributeType: types.ScalarAttributeTypeS})
	}
	_, err := dynamodb.NewFromConfig(server.Config).CreateTable(t.Context(), in)
	must(t, err)
	return dynamo.New(server.Config, "records", time.Now)
}

// open returns a manager with $5, which reserves $0.50 for a model at some price.
func open(t *testing.T, records store.Records, price string) *allowance.Manager {
	evidence, err := files.Open(t.TempDir())
	must(t, err)
	settings, err := usage.ReadSettings(func(name string) string { return map[string]string{usage.EnvModel: "openai:m price=" + price}[name] })
	must(t, err)
	return &allowance.Manager{Records: records, Evidence: evidence, Settings: settings, Now: time.Now}
}

func call(ctx context.Context, o *allowance.Manager, id string, n int, used *usage.TokenCount) error {
	intent := allowance.Intent{Model: "openai:m", Began: o.Now(), Until: o.Now().Add(time.Minute)}
	_, err := o.CallLog("org", id).Once(ctx, n, intent, o.Now, func(context.Context) allowance.Result { return allowance.Result{Tokens: used} })
	return err
}

func wantBalance(t *testing.T, o *allowance.Manager, want string) {
	t.Helper()
	b, err := o.Balance(t.Context())
	if got := fmt.Sprintf("spent %s kept %s reserved %s available %s", b.Spent, b.Kept, b.Reserved, b.Available); err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestFiftyRacingRunsNeverOverdraw(t *testing.T) {
	for name, records := range map[string]func(*testing.T) store.Records{"SQLite": onSQLite, "DynamoDB": onDynamoDB} {
		t.Run(name, func(t *testing.T) {
			o := open(t, records(t), "1/1")
			var issued atomic.Int64
			race := func(do func(id string) error) {
				var all sync.WaitGroup
				for i := range 50 {
					all.Go(func() {
						if err := do(fmt.Sprint("run", i)); err != nil && !refusal.Is(err, refusal.AllowanceSpent) {
							t.Error(err)
						}
					})
				}
				all.Wait()
			}
			race(func(id string) error {
				if err := o.Issue(t.Context(), "org", id, nil); err != nil {
					return err
				}
				issued.Add(1)
				return call(t.Context(), o, id, 1, &usage.TokenCount{Input: 400_000})
			})
			if issued.Load() != 10 {
				t.Errorf("$5 gave %d reservations of $0.50", issued.Load())
			}
			wantBalance(t, o, "spent $0.00 kept $0.00 reserved $5.00 available $0.00")
			race(func(id string) error {
				return errors.Join(o.CloseReservation(t.Context(), "org", id), o.CloseReservation(t.Context(), "org", id))
			})
			wantBalance(t, o, "spent $4.00 kept $0.00 reserved $0.00 available $1.00")
		})
	}
}

func TestSevenCallsCostExactlyWhatTheirPricesGive(t *testing.T) {
	o := open(t, onSQLite(t), "0.037501/2.75")
	must(t, o.Issue(t.Context(), "org", "run", nil))
	for i, used := range []usage.TokenCount{{Input: 1, Output: 1}, {Input: 1201, Output: 77}, {Input: 1999, Output: 3}, {Input: 2503, Output: 410},
		{Input: 3001}, {Input: 4099, Output: 1013}, {Input: 7, Output: 333}} {
		must(t, call(t.Context(), o, "run", i+1, &used))
	}
	must(t, o.CloseReservation(t.Context(), "org", "run"))
	// 12,811 × 0.037501 = 480.425311 and 1,837 × 2.75 = 5,051.75, in millionths of a dollar.
	wantBalance(t, o, "spent $0.005532175311 kept $0.00 reserved $0.00 available $4.994467824689")
}

func TestMissingUsageKeepsTheReservation(t *testing.T) {
	for price, want := range map[string]string{
		"1/1": "spent $0.001 kept $0.499 reserved $0.00 available $4.50",
		"0/0": "spent $0.00 kept $0.00 reserved $0.00 available $5.00",
	} {
		o := open(t, onSQLite(t), price)
		must(t, o.Issue(t.Context(), "org", "run", nil))
		must(t, call(t.Context(), o, "run", 1, &usage.TokenCount{Input: 1000}))
		must(t, call(t.Context(), o, "run", 2, &usage.TokenCount{Input: -1000}))
		must(t, o.CloseReservation(t.Context(), "org", "run"))
		wantBalance(t, o, want)
	}
}

func TestEachChangeIsMadeOnceThroughAFault(t *testing.T) {
	for _, fault := range []storetest.Fault{storetest.LoseRequest, storetest.LoseReply} {
		records := &storetest.FaultyRecords{Records: onSQLite(t)}
		o := open(t, records, "1/1")
		records.FailNext(fault)
		must(t, o.Issue(t.Context(), "org", "run", nil))
		must(t, call(t.Context(), o, "run", 1, &usage.TokenCount{Input: 1000}))
		records.FailNext(fault)
		must(t, o.CloseReservation(t.Context(), "org", "run"))
		records.FailNext(fault)
		must(t, o.TopUp(t.Context(), "key", "Colleague", usage.Dollar))
		must(t, o.TopUp(t.Context(), "key", "Colleague", usage.Dollar))
		if err := o.TopUp(t.Context(), "key", "Colleague", 2*usage.Dollar); !refusal.Is(err, refusal.KeyReused) {
			t.Errorf("another amount under the same key: %v", err)
		}
		wantBalance(t, o, "spent $0.001 kept $0.00 reserved $0.00 available $5.999")
	}
}

func TestAbandonedWorkIsChargedAndCanCallNoMore(t *testing.T) {
	o := open(t, onSQLite(t), "1/1")
	must(t, o.Issue(t.Context(), "org", "run", nil))
	must(t, call(t.Context(), o, "run", 1, &usage.TokenCount{Input: 1000}))
	wantBalance(t, o, "spent $0.00 kept $0.00 reserved $0.50 available $4.50")
	o.Now = func() time.Time { return time.Now().Add(2 * time.Hour) }
	wantBalance(t, o, "spent $0.001 kept $0.00 reserved $0.00 available $4.999")
	if err := call(t.Context(), o, "run", 2, &usage.TokenCount{Input: 1000}); !errors.Is(err, allowance.ErrClosed) {
		t.Errorf("a call after settling: %v", err)
	}
}

// spoilt garbles the ticket of the work called torn, and can never close the one called stuck.
type spoilt struct{ store.Evidence }

func (s spoilt) Put(ctx context.Context, o store.Object, write func(io.Writer) error) error {
	switch {
	case strings.HasSuffix(o.Name, "torn/ticket.json"):
		return store.PutBytes(ctx, s.Evidence, o, []byte("{"))
	case strings.HasSuffix(o.Name, "stuck/closed"):
		return errors.New("the disk is full")
	}
	return s.Evidence.Put(ctx, o, write)
}

func TestOneBadBookHoldsUpNoOtherReservation(t *testing.T) {
	o := open(t, onSQLite(t), "1/1")
	var log strings.Builder
	o.Evidence, o.Log = spoilt{o.Evidence}, slog.New(slog.NewTextHandler(&log, nil))
	for _, id := range []string{"stuck", "torn", "whole"} {
		must(t, o.Issue(t.Context(), "org", id, nil))
	}
	o.Now = func() time.Time { return time.Now().Add(2 * time.Hour) }
	wantBalance(t, o, "spent $0.00 kept $0.50 reserved $0.50 available $4.00")
	if !strings.Contains(log.String(), `run=stuck`) || strings.Count(log.String(), "\n") != 1 {
		t.Errorf("the log is %q", &log)
	}
}
