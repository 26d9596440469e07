package dynamo_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	minidyn "github.com/truora/minidyn/server"

	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/dynamo"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/storetest"
	"github.com/rehearsal/rehearsal/test/aws/awstest"
)

func open(t *testing.T, h http.Handler, now func() time.Time) (*dynamo.Store, *awstest.Server) {
	server, table := awstest.Serve(t, h), rand.Text()
	_, err := dynamodb.NewFromConfig(server.Config).CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName: &table, BillingMode: types.BillingModePayPerRequest,
		KeySchema: []types.KeySchemaElement{{AttributeName: new("pk"), KeyType: types.KeyTypeHash}, {AttributeName: new("sk"), KeyType: types.KeyTypeRange}},
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new("pk"), AttributeType: types.ScalarAttributeTypeS}, {AttributeName: new("sk"), AttributeType: types.ScalarAttributeTypeS},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return dynamo.New(server.Config, table, now), server
}

// fake checks no size, and gives only the first reason for a cancellation. Like
// moto it runs one transaction at a time, so none conflicts, and ignores tokens.
func fake() http.Handler { return minidyn.NewServer() }

func contract(t *testing.T, backEnd func() http.Handler) {
	storetest.Records(t, func(t *testing.T, now func() time.Time) store.Records {
		s, _ := open(t, backEnd(), now)
		return s
	})
	// Each fault strikes all three of the SDK's tries.
	for name, c := range map[string]struct {
		fault     awstest.Fault
		committed bool
	}{"LostRequest": {awstest.LoseRequest, false}, "LostReply": {awstest.LoseReply, true}} {
		t.Run(name, func(t *testing.T) {
			s, server := open(t, backEnd(), time.Now)
			server.FailNext(c.fault, c.fault, c.fault)
			r := run.Run{Org: "acme", ID: run.NewID(time.Now()), By: "colleague", Created: time.Now()}
			_, created, err := run.NewStore(s).Create(t.Context(), r, run.Idempotency{})
			_, missing := s.Get(t.Context(), run.Key(r.Org, r.ID))
			if created != c.committed || (err == nil) != c.committed || (missing == nil) != c.committed {
				t.Errorf("created %t with error %v, and reading it gives %v", created, err, missing)
			}
		})
	}
}

func TestContract(t *testing.T) { contract(t, fake) }

func TestContractOnMoto(t *testing.T) {
	moto := awstest.Moto(t)
	contract(t, func() http.Handler { return moto })
}

var (
	first  = store.Check{Key: store.Key{Org: "acme", Collection: "things", ID: "a"}, Test: store.Absent}
	second = store.Check{Key: store.Key{Org: "acme", Collection: "things", ID: "b"}, Test: store.Absent}
	writes = []store.Write{{Record: store.Record{Key: second.Key}}}
)

func cancelled(reasons ...string) awstest.Fault {
	return awstest.Answer(http.StatusBadRequest,
		`{"__type":"TransactionCanceledException","CancellationReasons":[{"Code":"`+strings.Join(reasons, `"},{"Code":"`)+`"}]}`)
}

func TestEachReasonForACancellation(t *testing.T) {
	const failed = "ConditionalCheckFailed"
	for _, c := range []struct {
		reasons []string
		named   *store.Check
		retried bool
	}{
		{reasons: []string{failed, failed}, named: &first},
		{reasons: []string{"None", failed}, named: &second},
		{reasons: []string{failed, "TransactionConflict"}, named: &first},
		{reasons: []string{"TransactionConflict", failed}, retried: true},
		{reasons: []string{"None", "ThrottlingError"}, retried: true},
		{reasons: []string{"None", "ValidationError"}},
	} {
		s, server := open(t, fake(), time.Now)
		server.FailNext(cancelled(c.reasons...))
		err := s.Commit(t.Context(), []store.Check{first, second}, writes)
		named, ok := errors.AsType[*store.CheckError](err)
		if (err == nil) != c.retried || ok != (c.named != nil) || ok && named.Check != *c.named {
			t.Errorf("%v: error is %v", c.reasons, err)
		}
	}
}

func TestAResendKeepsItsTokenAndANewTryDoesNot(t *testing.T) {
	s, server := open(t, fake(), time.Now)
	tokens := make(chan string, 3)
	noting := func(fault awstest.Fault) awstest.Fault {
		return func(w http.ResponseWriter, r *http.Request, h http.Handler) {
			var sent struct{ ClientRequestToken string }
			body, _ := io.ReadAll(r.Body)
			_ = json.Unmarshal(body, &sent)
			tokens <- sent.ClientRequestToken
			r.Body = io.NopCloser(bytes.NewReader(body))
			fault(w, r, h)
		}
	}
	server.FailNext(noting(awstest.LoseRequest), noting(cancelled("TransactionConflict")), noting(awstest.LoseRequest))
	if err := s.Commit(t.Context(), nil, writes); err != nil {
		t.Fatal(err)
	}
	if a, b, c := <-tokens, <-tokens, <-tokens; a == "" || a != b || b == c {
		t.Errorf("the tokens are %q, %q and %q", a, b, c)
	}
}
