package orders

import (
	"math/big"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// inShopCurrency restates an order's goods, discount, shipping, tax, total and limit in the currency of its lines,
// if they have one and it is not the budget's.
func (o *ShopOrder) inShopCurrency(s *doc.Snapshot, supplier *doc.Supplier, order *doc.Order) {
	shop, tax := o.Lines[0].Money(), supplier.Terms.Tax
	rate, ok := new(big.Rat).SetString(string(s.Request.Rates[shop.Code].Shift(s.Currency.Digits - shop.Digits)))
	if shop == s.Currency || !ok || rate.Sign() <= 0 || slices.ContainsFunc(o.Lines, func(l ShopLine) bool { return l.Money() != shop }) {
		return
	}
	o.Currency, o.CurrencyDigits = shop.Code, shop.Digits
	// A shop's quote may have a discount or a tax that its terms do not explain. Those can only be converted.
	quoted := o.TotalFrom == doc.FromQuote
	taxExplained := !quoted || o.Tax == (o.Goods-o.Discount).Plus(o.Shipping).Percent(tax)
	if fee := listedFee(supplier, order, o.Shipping); fee != "" {
		o.Shipping = shop.Line(fee, 1)
	} else {
		o.Shipping = convertedBack(o.Shipping, rate)
	}
	var goods money.Amount
	for i := range o.Lines {
		goods = goods.Plus(o.Lines[i].Total)
	}
	switch code := supplier.Terms.Discount(order.DiscountCode); {
	case o.Discount == 0:
	case code != nil && code.Percent != "" && (!quoted || o.Discount == o.Goods.Percent(code.Percent)):
		o.Discount = goods.Percent(code.Percent)
	case o.Discount == o.Goods:
		o.Discount = goods
	default:
		o.Discount = min(goods, convertedBack(o.Discount, rate))
	}
	o.Goods = goods
	net := (goods - o.Discount).Plus(o.Shipping)
	switch {
	case !taxExplained:
		o.Tax = converted(o.Tax, rate)
	case tax != "":
		o.Tax = net.Percent(tax)
	}
	o.Other = converted(o.Other, rate)
	o.Total = max(0, net.Plus(o.Tax).Plus(o.Other))
	// Only the margin above the total is converted, so that rounding cannot put an order above its limit in the shop's currency.
	margin := floor(new(big.Rat).Quo(big.NewRat(int64(o.BudgetLimit-o.BudgetTotal), 1), rate))
	o.Limit = max(0, o.Total.Plus(margin))
}

// listedFee returns an order's shipping fee as the shop lists it. billed is that fee in the budget's
// currency. The result is empty if shipping is free, or the snapshot has no listed fee.
func listedFee(supplier *doc.Supplier, order *doc.Order, billed money.Amount) (fee money.Decimal) {
	for _, line := range order.Lines {
		offer := supplier.Offer(line.Offer)
		if offer.ListedShipping != "" && max(offer.Shipping, supplier.Terms.Shipping) == billed && (fee == "" || offer.ListedShipping.Compare(fee) > 0) {
			fee = offer.ListedShipping
		}
	}
	return fee
}

// convertedBack converts a fee or discount from the budget's minor units to the shop's, one of which costs rate.
// Several amounts may round to the same fee. Shops charge round fees, so the roundest is taken: ¥550 and not ¥551.
func convertedBack(fee money.Amount, rate *big.Rat) money.Amount {
	exact := new(big.Rat).Quo(big.NewRat(int64(fee), 1), rate)
	nearest := func(step int64) money.Amount {
		return round(new(big.Rat).Quo(exact, big.NewRat(step, 1))) * money.Amount(step)
	}
	for _, step := range [...]int64{1000, 100, 50, 10, 5} {
		if listed := nearest(step); round(new(big.Rat).Mul(big.NewRat(int64(listed), 1), rate)) == fee {
			return listed
		}
	}
	return nearest(1)
}

// converted returns the amount in a shop's minor units that is nearest to one in the budget's.
func converted(a money.Amount, rate *big.Rat) money.Amount {
	return round(new(big.Rat).Quo(big.NewRat(int64(a), 1), rate))
}

// scaled returns a × up ÷ down, rounded down, or a itself if down is 0.
func scaled(a, up, down money.Amount) money.Amount {
	if down == 0 {
		return a
	}
	return floor(new(big.Rat).Mul(big.NewRat(int64(a), 1), big.NewRat(int64(up), int64(down))))
}

func round(r *big.Rat) money.Amount { return floor(new(big.Rat).Add(r, big.NewRat(1, 2))) }

func floor(r *big.Rat) money.Amount {
	n := new(big.Int).Div(r.Num(), r.Denom())
	if n.CmpAbs(big.NewInt(int64(money.Max))) > 0 {
		return money.Amount(n.Sign()) * money.Beyond
	}
	return money.Amount(n.Int64())
}
