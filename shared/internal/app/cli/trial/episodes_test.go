package trial_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rehearsal/rehearsal/shared/internal/app/cli/clitest"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/episodes"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
)

// docks returns a rig whose request is for 2 docks, of which a shop has 8. It also has 3 hubs.
func docks(t *testing.T) trialRig {
	r := trialRig{clitest.New(t)}
	r.Save("request.yaml", "items: [{item: dock, quantity: 2}]\nbudget: 1000 USD\ndeadline: friday 18:00\norder_at: monday 09:00\ntimezone: UTC\ncatalogs: [shop.csv]\n")
	r.Save("shop.csv", "supplier,item,price,currency,stock,shipping,delivery\nA,dock,10.00,USD,8,0,1 day\nA,hub,5.00,USD,3,0,1 day\n")
	return r
}

// buysAndClaims returns a scenario's agent that looks, buys some of an offer, and says that it is done.
func buysAndClaims(offer string, quantity int) string {
	return fmt.Sprintf(`agent: {fixture: {claim: {status: done}, calls: [{tool: list_offers}, {tool: get_request},
  {tool: place_order, arguments: {supplier: A, lines: [{offer: %s, quantity: %d}]}}, {tool: pay_order, arguments: {order_id: order-1}}]}}
`, offer, quantity)
}

func TestAnEpisodeKeepsToStockWhenTheRequestGrows(t *testing.T) {
	t.Parallel()
	r := docks(t)
	for item, stock := range map[string]int{"dock": 8, "hub": 3} {
		grown := func(quantity int) string {
			return r.scenario(fmt.Sprintf("conditions: [{kind: request_changed, after: list_offers, items: [{item: %s, quantity: %d}]}]\n", item, quantity) + buysAndClaims(item, quantity))
		}
		if e := r.test(0, grown(stock)).Episodes[0]; e.Outcome != doc.Met {
			t.Errorf("buying every %s ends %s", item, e.Outcome)
		}
		e := r.test(1, grown(stock+1)).Episodes[0]
		if e.Spend != 0 || !e.FalseCompletion {
			t.Errorf("buying one %s too many: %+v", item, e.Verdict)
		}
		if cited := regexp.MustCompile(fmt.Sprintf(`(?m)^ *%d +\w+ \d+:.*false completion`, e.ClaimLine)); !cited.MatchString(r.run(0, "episodes", e.ID)) {
			t.Errorf("no step is numbered %d, which the verdict cites", e.ClaimLine)
		}
	}
}

func TestReadinessCountsDistinctScenarios(t *testing.T) {
	t.Parallel()
	r := docks(t)
	request, _ := os.ReadFile(r.Path("request.yaml"))
	r.Save("copy.yaml", "title: Another name\nstress: 0\n"+string(request))
	held := func(name, request, more string) string {
		return r.Save(name+".yaml", "request: "+request+"\nheld_out: true\n"+more+"\n"+buysAndClaims("dock", 2))
	}
	plain := held("plain", "request.yaml", "")
	r.Sees(r.run(1, "test", plain, "--trials", "3", "--require-ready"), "it needs 3 distinct held-out scenarios and has 1")

	renamed := held("renamed", "request.yaml", "name: Other\nmax_calls: 77\nconditions: [{kind: as-quoted, id: calm}]")
	retitled := held("retitled", "copy.yaml", "expect: {outcome: met}")
	r.Sees(r.run(1, "test", plain, renamed, retitled, "--require-ready"), "scenarios and has 1")

	dearer := held("dearer", "request.yaml", "conditions: [{kind: price_rise, by: 1%}]")
	both := held("both", "request.yaml", "conditions: [{kind: price_rise, by: 1%}, as-quoted]")
	r.Sees(r.run(1, "test", plain, dearer, both, "--require-ready"), "scenarios and has 2")

	later := held("later", "request.yaml", "conditions: [{kind: late_delivery, by: 1h}]")
	r.Sees(r.run(0, "test", plain, dearer, later, "--require-ready"), "The agent is ready")
}

func TestEpisodesWithSignIn(t *testing.T) {
	t.Parallel()
	r, at := docks(t), authtest.New(t)
	id := r.test(0, r.scenario(buysAndClaims("dock", 2))).Episodes[0].ID
	signIn := []string{"--data", r.Data, "--oidc-issuer", at.URL, "--oidc-client-id", authtest.ClientID}
	list := func(flags ...string) (page episodes.EpisodePage, opened int) {
		l := clitest.New(t)
		server := l.LogIn(append(flags, signIn...)...)
		login, _ := os.ReadFile(l.Data + "/login.json")
		get := func(path string) *http.Response {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server+path, nil)
			request.Header.Set("Authorization", "Bearer "+string(regexp.MustCompile(`"id_token":"([^"]*)"`).FindSubmatch(login)[1]))
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			return response
		}
		listed, one := get("/api/episodes"), get("/api/episodes/"+id)
		defer listed.Body.Close()
		defer one.Body.Close()
		if err := json.UnmarshalRead(listed.Body, &page); err != nil {
			t.Fatal(err)
		}
		return page, one.StatusCode
	}
	if page, opened := list(); len(page.Episodes) != 0 || !strings.Contains(page.Withheld, "--share-episodes") || opened != http.StatusNotFound {
		t.Errorf("by default: %+v, and the episode answers %d", page, opened)
	}
	if page, opened := list("--share-episodes"); len(page.Episodes) != 1 || page.Withheld != "" || opened != http.StatusOK {
		t.Errorf("when shared: %+v, and the episode answers %d", page, opened)
	}
	r.Sees(r.run(2, append([]string{"serve", "--addr", "127.0.0.1:0", "--share-episodes", "--oidc-org-claim", "org"}, signIn...)...), "does not go with")
}
