package usage_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
)

func TestParseCost(t *testing.T) {
	for text, want := range map[string]string{
		"5": "$5.00", "$.5": "$0.50", "12.5 USD": "$12.50", "0": "$0.00", "0.000000000001": "$0.000000000001", "1000000": "$1,000,000.00",
		"": "", ".": "", "-1": "", "+1": "", "1e3": "", "1_0": "", "1,5": "", "1.2.3": "", "€5": "", "1000000.01": "", "0.0000000000001": "",
	} {
		if got, ok := usage.ParseCost(text); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%q gives %s, %t", text, got, ok)
		}
	}
}

func TestACostStopsRatherThanOverflow(t *testing.T) {
	if got := (usage.Price{Input: usage.MaxCost, Output: usage.MaxCost}).Of(usage.TokenCount{Input: 1 << 30, Output: 1 << 30}); got != usage.MaxCost {
		t.Errorf("got %s", got)
	}
}

func TestARecordMustAddUp(t *testing.T) {
	call := usage.Call{Price: usage.Price{Input: usage.Dollar}, Tokens: &usage.TokenCount{Input: 1_000_000}, Cost: usage.Dollar}
	honest := usage.Record{Calls: []usage.Call{call}}
	call.Cost--
	if honest.Check() != nil || (usage.Record{Calls: []usage.Call{call}}).Check() == nil {
		t.Error("the check does not tell a true cost from a false one")
	}
}

func TestARejectedCallIsChargedItsBound(t *testing.T) {
	price := usage.Price{Input: usage.Dollar}
	known := usage.Call{Price: price, Tokens: &usage.TokenCount{Input: 10_000}, Cost: usage.Dollar / 100}
	bounded := func(tokens int64) usage.Call {
		return usage.Call{Price: price, AtMost: &usage.TokenCount{Input: tokens}}
	}
	for want, calls := range map[string][]usage.Call{"$0.03": {bounded(20_000), known}, "$0.50": {bounded(9_000_000), known}} {
		record := usage.Record{Reserved: usage.Dollar / 2, Calls: calls}
		if bill := record.Bill(); record.Check() != nil || bill.Charged.String() != want || bill.Cost != known.Cost || bill.Unmetered != 1 {
			t.Errorf("got %+v, want %s charged", bill, want)
		}
	}
	if (usage.Record{Calls: []usage.Call{bounded(-1)}}).Check() == nil {
		t.Error("a bound below nothing passes the check")
	}
}

func TestReadSettings(t *testing.T) {
	read := func(env map[string]string) (usage.Settings, error) {
		return usage.ReadSettings(func(name string) string { return env[name] })
	}
	s, err := read(map[string]string{usage.EnvModel: "bedrock, bedrock region=us-west-2, openai:qwen3:8b url=http://localhost:11434/v1"})
	if m := s.Models; err != nil || m[0].Price == nil || m[1].Name != m[0].Name+"#2" || m[2].ID != "qwen3:8b" || m[2].Price != nil || s.Reserve != usage.Dollar/2 {
		t.Errorf("got %+v, %v", s, err)
	}
	_, err = read(map[string]string{usage.EnvModel: "openai:m price=0.0000001/1 key=sk-secret url=https://a:secret@b colour=red api=secret", usage.EnvTime: "1h", usage.EnvReserve: "0"})
	if err == nil || !strings.Contains(err.Error(), "7 problems") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}
