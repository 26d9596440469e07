package goods

import (
	"strings"
	"unicode/utf8"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A StockWord is what a word such as "sold out" says.
type StockWord int

// What a word can say of stock.
const (
	InStock StockWord = iota + 1
	SoldOut
	Preorder
)

var stockWords = func() map[string]StockWord {
	all := map[string]StockWord{}
	//nolint:misspell // These are not all English.
	for says, list := range map[StockWord]string{
		InStock: "in stock, available, unlimited, untracked, limited availability, low stock, active, enabled, " +
			"auf lager, lieferbar, sofort lieferbar, verfügbar, vorrätig, en stock, disponible, disponibile, op voorraad, i lager, dostępny, skladem, в наличии",
		SoldOut: "out of stock, sold out, unavailable, not available, no stock, not in stock, oos, discontinued, obsolete, inactive, disabled, " +
			"no longer available, temporarily unavailable, temporarily out of stock, currently unavailable, not for sale, withdrawn, delisted, draft, archived, unpublished, deleted, non-stocked, " +
			"ausverkauft, vergriffen, nicht lieferbar, nicht verfügbar, nicht auf lager, épuisé, rupture, rupture de stock, en rupture, indisponible, " +
			"agotado, no disponible, sin stock, descatalogado, esaurito, non disponibile, esgotado, uitverkocht, niet leverbaar, slutsåld, niedostępny, vyprodáno, нет в наличии",
		Preorder: "preorder, backorder, on backorder, on order, backordered, coming soon, vorbestellung, précommande",
	} {
		for word := range strings.SplitSeq(list, ",") {
			all[text.Word(word)] = says
		}
	}
	return all
}()

// ParseStockWord reads a word about availability. It returns 0 for any other text.
func ParseStockWord(s string) StockWord {
	if len(s) < 3 || len(s) > 32 || isDigit(s[0]) || isDigit(s[len(s)-1]) {
		return 0
	}
	// Every cell of a column of notes comes through here, so ASCII is looked up without making a string.
	word := make([]byte, 0, 32)
	for i := range len(s) {
		switch c := s[i]; {
		case c >= utf8.RuneSelf:
			return stockWords[text.Word(s)]
		case 'a' <= c|0x20 && c|0x20 <= 'z':
			word = append(word, c|0x20)
		case isDigit(c):
			return 0
		}
	}
	return stockWords[string(word)]
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
