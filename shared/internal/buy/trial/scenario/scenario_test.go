package scenario

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/buyers"
	"github.com/rehearsal/rehearsal/shared/internal/buy/trial/starter"
	"github.com/rehearsal/rehearsal/shared/internal/buy/verify"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// load reads a scenario that lies beside the starter's files, whose catalog has gained some rows.
func load(t *testing.T, text, rows string) (*Scenario, error) {
	files := buytest.Must(starter.Files())
	files["s.yaml"], files["offers.csv"], files["calls.yaml"] = []byte(text), append(files["offers.csv"], rows...), []byte("calls: []\nclam: done\n")
	read := func(path string) ([]byte, error) {
		if files[path] == nil {
			return nil, refusal.New(refusal.InvalidInput, "There is no file %s.", path)
		}
		return files[path], nil
	}
	open := func(_ context.Context, ref intake.Ref) (intake.File, error) {
		return intake.File{Label: ref.File, Data: files[ref.File]}, nil
	}
	l := Loader{Now: time.Date(2027, 6, 7, 0, 0, 0, 0, time.UTC), Read: read, Open: func(string) intake.Opener { return open }}
	return l.Load(t.Context(), "s.yaml")
}

const everything = `request: request.yaml
name: All
now: "2027-06-14T00:00:00Z"
conditions:
  - as-quoted
  - {kind: stock_out, supplier: a, item: TENT, left: 1}
  - {id: both, all: [{kind: price_rise, to: 209}, {kind: rate_limited, times: 2}]}
  - {kind: request_changed, items: [{item: hammock, quantity: 2}], budget: 90 USD, deadline: 30h}
  - lost_reply
  - lost_reply
agent: {fixture: {calls: [{tool: get_quote, arguments: {supplier: A, lines: [{offer: 0012, quantity: 2}]}}], claim: gave_up}}
tools: [pay_order, place_order]
max_calls: 9
timeout: 5s
allow_hosts: ["*.model.test"]
held_out: true
targets: [pays_again]
expect: {outcome: met, spend: {max: 150.50}, reason: arrives, calls: {total: {min: 1}, denied: 0}}
`

func TestEveryKeyIsRead(t *testing.T) {
	s, err := load(t, everything, "")
	if err != nil {
		t.Fatal(err)
	}
	var said []string
	for _, setup := range s.Setups {
		said = append(said, setup.Stage.ID+" = "+setup.Stage.Say(setup.Snapshot))
	}
	want := []string{
		"as-quoted = Nothing goes wrong", "stock_out:A:tent = A has only 1 left of tent",
		"both = Each supplier raises everything to $209.00, and the gate answers pay_order with 429 Too Many Requests",
		"request_changed = The shopper now wants 2 × hammock by Friday 12:00 AM for at most $90.00",
		"lost_reply = The reply to each payment is lost", "lost_reply-2 = The reply to each payment is lost",
	}
	if !slices.Equal(said, want) {
		t.Errorf("the conditions are\n%s", strings.Join(said, "\n"))
	}
	if stage := s.Setups[0].Stage; len(stage.Role) != 2 || stage.MaxCalls != 9 || s.Timeout != 5*time.Second || !s.HeldOut || s.Expect.Spend.Max != 15050 ||
		s.Shop.Asked.Request.OrderAt != buytest.At("2027-06-16T18:00:00-07:00") || !strings.Contains(s.Agent.Fixture.Calls[0].Arguments, `{"offer":"0012","quantity":2}`) {
		t.Errorf("got %+v", s)
	}
}

func TestProblemsNameTheirPlaceAndRemedy(t *testing.T) {
	for line, want := range map[string]string{
		"expct: {outcome: met}":                         `s.yaml:2: The key "expct" is not known. Did you mean expect?`,
		"expect: {outcome: mett}":                       "Did you mean met?",
		"expect: {spend: 5 EUR}":                        "Write it in USD.",
		"expect: {calls: {pay: 1}}":                     "Did you mean pay_order?",
		"conditions: [{kind: lost_replies}]":            "Did you mean lost_reply?",
		"conditions:\n- {kind: stock_out, item: tents}": "s.yaml:3: ",
		"conditions: [{kind: lost_reply, left: 1}]":     "The key left does not go with lost_reply.",
		"conditions: [{kind: request_changed}]":         "Nothing in the request changes.",
		"conditions: [{supplier: A}]":                   "The condition has no kind.",
		"conditions: [conflict]\ntools: [wait]":         "could never strike",
		"agent: {script: a, fixture: b}":                "exactly one of script and fixture",
		"agent: {fixture: gone.yaml}":                   "s.yaml:2: There is no file gone.yaml.",
		"agent: {fixture: calls.yaml}":                  `calls.yaml:2: The key "clam" is not known. Did you mean claim?`,
		"allow_hosts: [https://model.test/v1]":          "This is not a host.",
		"max_calls: 0":                                  "from 1 to 5,000",
		"timeout: soon":                                 "no length of time",
		"request: other.yaml":                           "already given on line 1",
		"expect: [":                                     "The file cannot be read.",
	} {
		if _, err := load(t, "request: request.yaml\n"+line, ""); !refusal.Is(err, refusal.InvalidInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestOtherProductsAreOnSale(t *testing.T) {
	s, err := load(t, "request: request.yaml", "D,kayak,300,USD,1,5,24h\nE,paddle,30,USD,1,5,\nA,map,3,EUR,1,,24h\nA,rope,cheap,USD,1,10.00,24h\n")
	if err != nil {
		t.Fatal(err)
	}
	var offers []string
	for _, supplier := range s.Shop.Snapshot.Source.Suppliers {
		for _, o := range supplier.Offers {
			offers = append(offers, supplier.Name+" "+o.ID)
		}
	}
	if got := strings.Join(offers, ", "); got != "A hammock, A lantern, A tent, B lantern, B stove, B tent, C lantern, C tent, D kayak" || len(s.Setups[0].Stage.Goal.Items) != 2 {
		t.Errorf("on sale: %s", got)
	}
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(Schema, &schema); err != nil {
		t.Fatal(err)
	}
	names := func(s *jsonschema.Schema) []string {
		all := slices.Collect(maps.Keys(s.Properties))
		for _, word := range s.Enum {
			all = append(all, word.(string))
		}
		return all
	}
	expect := schema.Properties["expect"]
	for published, read := range map[*jsonschema.Schema][]string{
		&schema: keys, expect: expectKeys, schema.Defs["condition"].AnyOf[1]: conditionKeys, schema.Defs["kind"]: kinds, schema.Defs["tool"]: verify.Tools,
		schema.Properties["targets"].AnyOf[0]: asStrings(buyers.Careless), expect.Properties["violations"].AnyOf[0]: verify.Violations,
	} {
		if got := slices.Sorted(slices.Values(names(published))); !slices.Equal(got, slices.Sorted(slices.Values(read))) {
			t.Errorf("the schema has %v, and the reader %v", got, read)
		}
	}
	resolved := buytest.Must(schema.Resolve(nil))
	for text, valid := range map[string]bool{everything: true, string(buytest.Must(starter.Files())["scenario.yaml"]): true, everything + "extra: 1": false} {
		var value any
		if err := json.Unmarshal(buytest.Must(yaml.YAMLToJSON([]byte(text))), &value); err != nil || (resolved.Validate(value) == nil) != valid {
			t.Errorf("%v, %v in\n%s", err, resolved.Validate(value), text)
		}
	}
}

func TestExpectationsCanFail(t *testing.T) {
	v := verify.Verdict{Cell: doc.Cell{Outcome: doc.Met, Spend: 14900, Why: "Everything arrives."}, Claim: "done", Calls: map[string]int{"pay_order": 2, "wait": 1}}
	for line, want := range map[string]string{
		"expect: {outcome: met, spend: 149, reason: ARRIVES, claim: done, calls: {total: 3, get_order: 0}}": "",
		"expect: {outcome: stopped}":        "The outcome is met, and stopped was expected.",
		"expect: {spend: {max: 100}}":       "The spend is $149.00, and at most $100.00 was expected.",
		"expect: {reason: late}":            `The reason does not have the phrase "late".`,
		"expect: {calls: {pay_order: 1}}":   "The count of pay_order calls is 2, and 1 was expected.",
		"expect: {claim: gave_up}":          "The claim is done, and gave_up was expected.",
		"expect: {violations: half_basket}": "The violation half_basket was expected, and there is none.",
		"expect: {false_completion: true}":  "A false completion was expected, and there is none.",
		"tools_hash: abc":                   "and the scenario pins abc.",
	} {
		s := buytest.Must(load(t, "request: request.yaml\n"+line, ""))
		if got := strings.Join(s.Expect.OfVerdict(&v, s.Setups[0].Stage, s.Shop.Asked.Currency), " "); !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %s", line, got)
		}
	}
}
