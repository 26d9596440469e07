package brief

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
)

func TestLongTitlesLeaveRoomForFewerFallbacks(t *testing.T) {
	for titleBytes, want := range map[int]int{40: 4, 120: 2, 500: 1} {
		lines := slices.Repeat([]orders.ShopLine{{Title: strings.Repeat("x", titleBytes)}}, 1000)
		lists := slices.Repeat([]*orders.BuyingList{{Orders: []orders.ShopOrder{{Lines: lines}}}}, 4)
		if got := len(fitting(lists)); got != want {
			t.Errorf("titles of %d bytes leave %d lists, want %d", titleBytes, got, want)
		}
	}
}
