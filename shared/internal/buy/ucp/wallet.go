package ucp

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The settings that hold payment tokens.
const (
	EnvToken   = "REHEARSAL_PAYMENT_TOKEN"   // the default
	EnvHandler = "REHEARSAL_PAYMENT_HANDLER" // the handler that the default is for
	EnvTokens  = "REHEARSAL_PAYMENT_TOKENS"  // what [ParseWallet] reads
)

// A Wallet holds the payment tokens. The zero Wallet has none.
type Wallet struct{ entries map[string]walletEntry }

type walletEntry struct {
	Token string `json:"token"`
	// Handler is the id or the reverse-domain name of the payment handler that issued the token.
	Handler string `json:"handler"`
	// Instrument is the type of instrument that the token stands for, such as card.
	Instrument string `json:"instrument"`
}

// Format keeps the tokens out of whatever prints a wallet.
func (w Wallet) Format(f fmt.State, _ rune) { fmt.Fprintf(f, "wallet of %d tokens", len(w.entries)) }

const defaultEntry = "default"

// WalletFromEnv reads [EnvTokens]. [EnvToken] and [EnvHandler] give what that leaves out of the default.
func WalletFromEnv(getenv func(string) string) (Wallet, error) {
	w, err := ParseWallet(EnvTokens, getenv(EnvTokens))
	if err != nil {
		return w, err
	}
	m := w.entries[defaultEntry]
	m.Token = cmp.Or(m.Token, getenv(EnvToken))
	m.Handler = cmp.Or(m.Handler, strings.TrimSpace(getenv(EnvHandler)))
	return w, w.add(EnvToken, defaultEntry, m)
}

// ParseWallet reads a JSON object. Each key is a merchant's address, a supplier's
// name or "default", and each value a token or {"token", "handler", "instrument"}.
// Its errors call the text by name, and quote none of it.
func ParseWallet(name, text string) (Wallet, error) {
	w := Wallet{entries: map[string]walletEntry{}}
	const example = `Write it like {"https://shop.example": "tok_1", "Acme": {"token": "tok_2", "handler": "gpay"}}.`
	var entries map[string]jsontext.Value
	if json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(text), "{}")), &entries) != nil {
		return Wallet{}, refusal.New(refusal.InvalidInput, "%s is not a JSON object of payment tokens.", name).Then(example)
	}
	for key, value := range entries {
		var m walletEntry
		if json.Unmarshal(value, &m.Token) != nil && json.Unmarshal(value, &m, json.RejectUnknownMembers(true)) != nil {
			return Wallet{}, refusal.New(refusal.InvalidInput, "In %s, an entry %s.", name, whyInvalidEntry(value, "token", "handler", "instrument")).Then(example)
		}
		if err := w.add(name, key, m); err != nil {
			return Wallet{}, err
		}
	}
	return w, nil
}

// cardNumber matches 12 to 19 digits, however they are grouped, alone or before an expiry date.
var cardNumber = regexp.MustCompile(`^(?:\d[ .-]?){11,18}\d(?:$|[\s|,;:/=])`)

func (w Wallet) add(setting, key string, m walletEntry) error {
	m.Token = strings.TrimSpace(m.Token)
	if cardNumber.MatchString(m.Token) {
		return refusal.New(refusal.InvalidInput, "%s holds what looks like a card number, and Rehearsal never handles one.", setting).
			Then("Use a token from the merchant's payment provider, or unset it to get a link at which to pay.")
	}
	w.entries[fold(key)] = m
	return nil
}

func fold(key string) string { return strings.ToLower(strings.TrimRight(strings.TrimSpace(key), "/")) }

// find returns the entry for a merchant. One with no token overrides the default.
func (w Wallet) find(supplier, address string) walletEntry {
	if strings.Contains(supplier, "://") {
		supplier = address // A name must not pass for another merchant's address.
	}
	for _, key := range [...]string{address, supplier} {
		if m, ok := w.entries[fold(key)]; ok {
			return m
		}
	}
	return w.entries[defaultEntry]
}

// hide takes every token of at least some length out of a merchant's words.
func (w Wallet) hide(text string, shortest int) string {
	for _, m := range w.entries {
		if len(m.Token) >= shortest {
			text = strings.NewReplacer(m.Token, "[token]", url.QueryEscape(m.Token), "[token]").Replace(text)
		}
	}
	return text
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || err == nil && ip.IsLoopback()
}

func confidential(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "http" && isLoopback(u) }

// Pays reports whether the wallet has a token for a merchant.
func (w Wallet) Pays(supplier, address string) bool { return w.find(supplier, address).Token != "" }

// Confidential reports whether a token may be sent to an address.
func Confidential(address string) bool {
	u, err := url.Parse(address)
	return err == nil && confidential(u)
}

// MayBeSandbox reports whether an address is on this machine, as that of Rehearsal's own sandbox is.
func MayBeSandbox(address string) bool {
	u, err := url.Parse(address)
	return err == nil && isLoopback(u)
}
