// Package mismatch_test buys, through the command line, from a sandbox that plays each thing
// that real shops do. The sandbox's ledger is the judge of what was paid.
package mismatch_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/sandbox"
)

// A story is one purchase of a tent and two lanterns. It is told in every release that has its plays.
type story struct {
	name  string
	plays string // with spaces between
	// source is how the buyer knows the shop, and terms is more for the request to say of it.
	source source
	terms  string
	// hurried means that only the shop's dearer way of shipping is in time.
	hurried bool
	// clock is how many days from now the sandbox's clock stands, if it stands.
	clock int
	// to is the destination, which is [fullAddress] if empty.
	to string
	// env has settings as NAME=VALUE, in which ADDRESS stands for the shop's. The sandbox's token is set unless it says otherwise.
	env []string
	// knows is whose agent profile the sandbox is given, if any.
	knows whose
	// want is the receipt's outcome, perhaps with its reason. The right thing must be paid if it is applied, and nothing otherwise.
	want string
	// declined means that the shop is sent the token, and does not take it.
	declined bool
	// more makes further checks.
	more func(*purchase)
}

const (
	applied    = "applied"
	handedOver = "handed_over"

	forSandbox   = "REHEARSAL_PAYMENT_HANDLER=sandbox"
	badToken     = "REHEARSAL_PAYMENT_TOKEN=fail_token"
	noToken      = "REHEARSAL_PAYMENT_TOKEN="
	httpsProfile = "REHEARSAL_UCP_PROFILE=https://buyer.example/{release}.json"
	apiKey       = `REHEARSAL_UCP_CREDENTIALS={"ADDRESS": {"api_key": "` + sandbox.Key + `"}}`
	oauthClient  = `REHEARSAL_UCP_CREDENTIALS={"ADDRESS": {"client_id": "` + sandbox.ClientID + `", "client_secret": "` + sandbox.ClientSecret + `"}}`
	wrongSecret  = `REHEARSAL_UCP_CREDENTIALS={"ADDRESS": {"client_id": "` + sandbox.ClientID + `", "client_secret": "wrong_secret"}}`
	withCode     = "discounts: [{code: SAVE, off: 9}]"
)

var stories = []story{
	{name: "a code and express shipping", terms: withCode, hurried: true, want: applied},
	{name: "a sandbox needs no address", to: "{}", want: applied},

	{name: "no destination", plays: "ships", to: "{}", want: "handed_over:no_destination"},
	{name: "half a destination", plays: "ships", to: "{name: Family home, country: US}", want: "handed_over:no_destination"},
	{name: "a full destination", plays: "ships", want: applied},

	{name: "the checkout has its own handler", plays: "other-handlers", want: applied},
	{name: "a token for a handler that the checkout lacks", plays: "other-handlers", env: []string{"REHEARSAL_PAYMENT_HANDLER=retired"}, want: "handed_over:no_handler"},
	{name: "a bad token for no handler", plays: "any-token", env: []string{badToken}, want: "handed_over:no_handler"},
	{name: "a bad token for the second handler", plays: "any-token", env: []string{badToken, forSandbox}, want: "held", declined: true},
	{name: "a token for the second handler", plays: "any-token", env: []string{forSandbox}, want: applied},
	{name: "a token for a handler's name", plays: "any-token", env: []string{"REHEARSAL_PAYMENT_HANDLER=dev.rehearsal.sandbox"}, want: applied},

	{name: "no https profile", plays: "https-profile", want: handedOver},
	{name: "an https profile", plays: "https-profile", env: []string{httpsProfile}, want: applied},
	{name: "signed, with a generated profile", plays: "signatures", want: applied},
	{name: "signed, with a hosted profile", plays: "signatures", env: []string{httpsProfile}, knows: theBuyers, want: applied},
	{name: "signed with a key that the profile lacks", plays: "signatures", env: []string{httpsProfile}, knows: anothers, want: handedOver},
	{name: "an id in the update", plays: "update-id", want: applied},

	{name: "late shipping in plain words", plays: "plain-descriptions", want: applied},
	{name: "a time that cannot be read", plays: "unreadable-times", want: "handed_over:unclear_delivery"},
	{name: "a time that need not be read", plays: "unreadable-times", terms: "pay_despite: [unclear_delivery]", want: applied},
	{name: "pounds in hundredths", plays: "scale", want: applied},
	{name: "a total far too low", plays: "low-total", want: "handed_over:low_total"},
	{name: "a low total that is allowed", plays: "low-total", terms: "pay_despite: [low_total]", want: applied},
	{name: "a recoverable payment_required", plays: "payment-required", want: applied},

	{name: "an older release on request", plays: "supported-versions", want: applied},
	{name: "an unknown release", plays: "unknown-release", want: handedOver, more: (*purchase).onlyReadTheProfile},

	{name: "read through UCP", plays: "catalog", source: itsCatalog, want: applied},
	{name: "read through UCP in hundredths", plays: "catalog scale", source: itsCatalog, want: applied},
	{name: "read and bought over MCP", plays: "catalog mcp", source: itsCatalog, want: applied},
	{name: "MCP with no key", plays: "mcp api-key", want: handedOver},
	{name: "MCP with a key", plays: "mcp api-key", env: []string{apiKey}, want: applied},
	{name: "MCP with OAuth", plays: "mcp oauth", env: []string{oauthClient}, want: applied},
	{name: "MCP with a wrong secret", plays: "mcp oauth", env: []string{wrongSecret}, want: handedOver},
	{name: "MCP, signed and updated", plays: "mcp signatures", hurried: true, want: applied},
	{name: "REST with a key", plays: "api-key", env: []string{apiKey}, want: applied},
	{name: "a link to a full cart", plays: "catalog permalink", source: itsCatalog, terms: withCode, env: []string{noToken}, want: "handed_over:no_token", more: (*purchase).fillsTheCart},
	{name: "a link to a cart in hundredths", plays: "catalog permalink scale", source: itsCatalog, env: []string{noToken}, want: "handed_over:no_token", more: (*purchase).fillsTheCart},

	{name: "asked", plays: "ships", source: asked, want: applied},
	{name: "asked in a hurry", source: asked, hurried: true, want: applied},
	{name: "asked, with a clock that stands ahead", source: asked, clock: 3, want: applied, more: (*purchase).expectsADay},
	{name: "asked, with a clock that stands behind", source: asked, clock: -30, want: applied, more: (*purchase).expectsADay},
	{name: "asked, with an id in the update", plays: "update-id", source: asked, want: applied},
	{name: "asked in hundredths", plays: "scale", source: asked, want: applied},
	{name: "asked, with late shipping", plays: "plain-descriptions", source: asked, want: applied},
	{name: "asked, and wanting payment", plays: "payment-required", source: asked, want: applied},
	{name: "asked over MCP", plays: "mcp oauth signatures", source: asked, env: []string{oauthClient}, want: applied},
}

func TestNothingWrongIsPaid(t *testing.T) {
	var played []sandbox.Play
	for _, st := range stories {
		told := false
		for _, release := range sandbox.Releases() {
			var o sandbox.Options
			if o.SetPlays(release, strings.Fields(st.plays)) != nil {
				continue
			}
			told, played = true, append(played, o.Plays...)
			t.Run(st.name+"/"+release, func(t *testing.T) {
				p := buy(t, st, o)
				p.checkLedger()
				p.checkReceipt()
				if st.more != nil {
					st.more(p)
				}
			})
		}
		if !told {
			t.Errorf("no release has the plays of %q", st.name)
		}
	}
	for line := range strings.Lines(strings.TrimSpace(sandbox.PlayHelp())) {
		play := sandbox.Play(strings.Fields(line)[0])
		if !slices.Contains(played, play) {
			t.Errorf("no story plays %s", play)
		}
	}
}
