package value

import (
	"slices"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// A Price is an amount of money as it was written. The zero Price is absent.
type Price struct {
	Amount money.Decimal
	Sign   Sign
}

// A Sign is what says which currency is meant: an ISO 4217 code, or a symbol
// that several currencies share. The empty Sign says nothing.
type Sign string

// shared lists the currencies that use each ambiguous symbol. The first is the default, unless it is empty.
var shared = map[Sign][]string{
	"$":  {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "TWD", "ARS", "CLP", "COP", "BRL", "UYU", "DOP", "JMD", "FJD"},
	"£":  {"GBP", "EGP", "GIP"},
	"¥":  {"JPY", "CNY"},
	"kr": {"", "SEK", "NOK", "DKK", "ISK"},
	"Rs": {"INR", "PKR", "LKR", "NPR"},
}

var signs = map[string]Sign{
	"$": "$", "£": "£", "¥": "¥", "kr": "kr", "rs": "Rs", "dollar": "$", "dollars": "$",
	"€": "EUR", "euro": "EUR", "euros": "EUR", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "₫": "VND",
	"₴": "UAH", "₱": "PHP", "₦": "NGN", "฿": "THB", "円": "JPY", "yen": "JPY", "元": "CNY", "rmb": "CNY",
	"zł": "PLN", "kč": "CZK", "ft": "HUF", "lei": "RON", "rur": "RUB", "руб": "RUB", "грн": "UAH", "fr": "CHF", "sfr": "CHF",
	"us$": "USD", "c$": "CAD", "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD", "s$": "SGD", "hk$": "HKD",
	"mx$": "MXN", "nt$": "TWD", "r$": "BRL",
}

// ParseSign reads a currency's code or symbol.
func ParseSign(s string) (Sign, *Fault) {
	if sign, ok := signs[s]; ok {
		return sign, nil
	}
	s = strings.TrimSuffix(text.Narrow(s), ".")
	if len(s) == 3 && isLetter(s[0]) {
		if c, ok := money.Lookup(s); ok {
			return Sign(c.Code), nil
		}
	}
	if sign, ok := signs[strings.ToLower(strings.ReplaceAll(s, " ", ""))]; ok {
		return sign, nil
	}
	return "", unknownCurrency
}

var (
	unknownCurrency = &Fault{Cause: "is not a known currency", Remedy: "Write an ISO 4217 code, such as USD or EUR."}
	notPrice        = &Fault{Cause: "is not a price", Remedy: "Write one such as 19.99 or 19.99 USD."}
)

// IsCode reports whether s names exactly one currency.
func (s Sign) IsCode() bool { return len(s) == 3 }

// Allows reports whether s can stand for the currency with a code.
func (s Sign) Allows(code string) bool {
	return s == "" || string(s) == code || slices.Contains(shared[s], code)
}

// And returns the more exact of two signs, and whether they can mean the same.
func (s Sign) And(other Sign) (Sign, bool) {
	switch {
	case other == "" || other == s:
		return s, true
	case s == "":
		return other, true
	case s.IsCode():
		return s, other.Allows(string(s))
	}
	return other, other.IsCode() && s.Allows(string(other))
}

// Refine sets s to the result of [Sign.And] if the two signs agree, and reports whether they do.
func (s *Sign) Refine(other Sign) bool {
	both, agree := s.And(other)
	if agree {
		*s = both
	}
	return agree
}

// Code returns the first of the likely currencies that s allows, or else the
// one that s usually means, or else "".
func (s Sign) Code(likely ...string) string {
	if s.IsCode() {
		return string(s)
	}
	for _, code := range likely {
		if code != "" && s.Allows(code) {
			return code
		}
	}
	if users := shared[s]; users != nil {
		return users[0]
	}
	return ""
}

// Price reads 19.99, $1,299.00, 1.299,00 €, USD 200 or 12,- kr.
func (n Notation) Price(s string) (Price, *Fault) {
	if s != "" && isDigit(s[0]) && isDigit(s[len(s)-1]) {
		amount, fault := n.Number(s)
		if fault == notNumber {
			fault = notPrice
		}
		return Price{Amount: amount}, fault
	}
	// Feeds and spreadsheets write every price as a number, a space and a sign.
	if space := strings.LastIndexByte(s, ' '); space > 0 && isDigit(s[0]) && isDigit(s[space-1]) {
		if sign, fault := ParseSign(s[space+1:]); fault == nil {
			if amount, fault := n.Number(s[:space]); fault == nil {
				return Price{Amount: amount, Sign: sign}, nil
			}
		}
	}
	before, number, after := aroundNumber(text.Narrow(s))
	if number == "" {
		return Price{}, notPrice
	}
	if strings.ContainsAny(before, "-−(") {
		return Price{}, negative
	}
	for _, filler := range [...]string{",--", ",-", ".-", ",–", ".–"} {
		after = strings.TrimPrefix(after, filler)
	}
	for _, filler := range [...]string{"each", "ea", "/"} {
		after = strings.TrimSpace(strings.TrimSuffix(after, filler))
	}
	var p Price
	for _, written := range [...]string{before, after} {
		for word := range strings.FieldsSeq(written) {
			sign, fault := ParseSign(word)
			if word == "US" {
				sign, fault = "USD", nil
			}
			if fault != nil && len(word) == 3 && word == strings.ToUpper(word) && isLetter(word[0]) {
				return Price{}, &Fault{Cause: "is in " + word + ", which " + fault.Cause, Remedy: fault.Remedy}
			}
			if fault != nil || !p.Sign.Refine(sign) {
				return Price{}, notPrice
			}
		}
	}
	var fault *Fault
	if p.Amount, fault = n.Number(number); fault == notNumber {
		fault = notPrice
	}
	return p, fault
}

// Fee is Price, and also reads "free".
func (n Notation) Fee(s string) (Price, *Fault) {
	p, fault := n.Price(s)
	if fault == notPrice && slices.Contains([]string{"free", "freeshipping", "freedelivery", "included", "gratis", "gratuit", "kostenlos"}, text.Word(s)) {
		return Price{Amount: "0"}, nil
	}
	return p, fault
}

// CurrencyCode reads a sign that can only mean one currency, and returns its code.
func CurrencyCode(s string) (string, *Fault) {
	sign, fault := ParseSign(s)
	if fault == nil && !sign.IsCode() {
		return "", &Fault{Cause: "stands for several currencies", Remedy: unknownCurrency.Remedy}
	}
	return string(sign), fault
}
