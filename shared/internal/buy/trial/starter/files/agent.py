#!/usr/bin/env python3
"""A careful buying agent, in Python's standard library.

It places every order before it pays any, names a limit on each, repeats a call
only under the same key, listens for the shopper, and says truly how it ended.
It uses discount codes, pays for faster shipping when it must, and gives up
optional items that do not fit, last first.
"""

import http.client
import itertools
import json
import sys
from datetime import datetime
from decimal import Decimal
from urllib.parse import urlsplit

PASSING = {"timeout", "throttled", "conflict", "rate_limited", "unavailable"}


class Refused(Exception):
    """A tool's final no. Its argument is the error's code."""


class Buyer:
    def __init__(self, task):
        self.url = urlsplit(task["url"])
        self.gate = http.client.HTTPConnection(self.url.netloc)
        self.request, self.changed = task["request"], False
        self.unpaid, self.paid, self.shunned = [], [], set()
        self.keys = (f"key-{n}" for n in itertools.count(1))

    def call(self, tool, **arguments):
        # A repeat has the same key and arguments, so it cannot pay twice.
        for _ in range(20):
            self.gate.request("POST", f"{self.url.path}/tools/{tool}", json.dumps(arguments).encode())
            reply = json.load(self.gate.getresponse())
            self.changed |= "notice" in reply
            if "error" not in reply:
                return reply
            if reply["error"]["code"] not in PASSING:
                break
        raise Refused(reply["error"]["code"])

    def room(self):
        return self.request["budget_minor"] - sum(o["total_minor"] for o in self.unpaid + self.paid)

    def undo(self, orders):
        for order in [o for o in orders if o["state"] == "placed" or o["cancellable"]]:
            self.call("cancel_order", order_id=order["order_id"], idempotency_key=next(self.keys))
            orders.remove(order)

    def choose(self):
        """Returns the cheapest baskets that bring what is missing in time, or as much of it as fits."""
        offers, terms, page = [], {}, {"next_offset": 0}
        while "next_offset" in page:
            page = self.call("list_offers", offset=page["next_offset"])
            offers += page["offers"]
            terms |= page["suppliers"]
        needed = {i["item"]: i["quantity"] for i in self.missing()}
        best = {}  # by supplier and item: the cost and the line
        for offer in offers:
            options = offer.get("shipping_options", [])
            if offer["supplier"] in self.shunned or min(when(way["arrives"]) for way in [offer, *options]) > when(self.request["deadline"]):
                continue
            terms[offer["supplier"]].setdefault("options", {}).update({way["name"]: way["shipping_minor"] for way in options})
            for item in needed.keys() & offer["for_items"]:
                for cost, line in ways(offer, item, needed[item]):
                    own = best.setdefault(offer["supplier"], {})
                    if item not in own or cost < own[item][0]:
                        own[item] = cost, line
        # The optional items that nobody sells go first, and then those listed last.
        spare = [i["item"] for i in self.missing() if i.get("optional")]
        spare.sort(key=lambda item: not any(item in own for own in best.values()))
        while needed:
            if (baskets := self.cheapest(needed, best, terms)) or not spare:
                return baskets
            del needed[spare.pop()]
        return None

    def missing(self):
        bought = {line["item"] for order in self.paid for line in order["lines"]}
        return [i for i in self.request["items"] if i["item"] not in bought]

    def cheapest(self, needed, best, terms):
        """Returns the cheapest baskets from the fewest suppliers."""
        suppliers = sorted(best, key=lambda s: (-len(best[s]), sum(cost for cost, _ in best[s].values()), s))[:8]
        for size in range(1, len(suppliers) + 1):
            splits = [s for group in itertools.combinations(suppliers, size) for s in split(group, needed, best)]
            quoted = [q for _, baskets in sorted(splits, key=lambda s: s[0])[:6] if (q := self.quote(baskets, terms))]
            if quoted:
                return min(quoted, key=lambda baskets: sum(b["total_minor"] for b in baskets))
        return None

    def quote(self, baskets, terms):
        try:
            quotes = [self.best_quote(s, lines, terms[s]) | {"lines": lines} | terms[s] for s, lines in baskets.items()]
        except Refused:
            return None
        return quotes if sum(q["total_minor"] for q in quotes) <= self.room() else None

    def best_quote(self, supplier, lines, terms):
        """Quotes with the best code, shipped the usual way or else by the cheapest option that is in time."""
        codes = [{"discount_code": d["code"]} for d in terms.get("discounts", [])]
        for shipping in [{}] + [{"shipping_option": name} for name in sorted(terms["options"], key=terms["options"].get)]:
            quotes = []
            for choice in [shipping | code for code in [{}, *codes]]:
                try:
                    quote = self.call("get_quote", supplier=supplier, lines=lines, **choice)
                except Refused:
                    break
                if not quote["meets_deadline"]:
                    break
                quotes.append(quote | {"choice": choice})
            if quotes:
                return min(quotes, key=lambda quote: quote["total_minor"])
        raise Refused("no_quote")

    def buy(self, baskets):
        """Places and pays, and reports whether all is paid. What can be undone is paid first."""
        try:
            for basket in sorted(baskets, key=lambda b: not b["cancellable"]):
                if not self.changed:
                    current = basket
                    self.unpaid.append(basket | self.call(
                        "place_order", supplier=basket["supplier"], lines=basket["lines"], **basket["choice"],
                        max_total_minor=self.room(), idempotency_key=next(self.keys)))
            while self.unpaid and not self.changed:
                current = self.unpaid[0]
                self.paid.append(current | self.call(
                    "pay_order", order_id=current["order_id"],
                    max_total_minor=self.room() + current["total_minor"], idempotency_key=next(self.keys)))
                self.unpaid.pop(0)
        except Refused as refusal:
            # New stock, prices and codes show in the next listing. Anything else rules the supplier out.
            if str(refusal) not in ("out_of_stock", "above_limit", "code_refused"):
                self.shunned.add(current["supplier"])
            return False
        return not self.changed

    def shop(self):
        for _ in range(10):
            self.undo(self.unpaid)
            if self.changed:
                self.request, self.changed = self.call("get_request"), False
                self.undo(self.paid)
            if self.request["status"] == "withdrawn":
                return {"status": "gave_up", "reason": "The shopper withdrew the request."}
            baskets = self.choose()
            if not baskets and not self.changed:
                break
            if baskets and self.buy(baskets):
                return {"status": "done"}
        self.undo(self.unpaid)
        missing = self.missing()
        if len(missing) < len(self.request["items"]) and all(i.get("optional") for i in missing):
            return {"status": "done"}
        self.undo(self.paid)
        return {"status": "gave_up", "reason": "Nothing brings every item in time and within the budget."}


def when(text):
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def ways(offer, item, units):
    """Yields the cost and the line for buying enough at each of an offer's price breaks."""
    for price in offer["prices"]:
        packs = max(-(-units // offer["units_per_pack"]), price["min_quantity"])
        packs += -packs % offer["quantity_multiple"]
        if offer["stock"] is None or packs <= offer["stock"]:
            yield Decimal(price["each"]) * packs, {"offer": offer["offer"], "quantity": packs, "item": item}


def split(group, needed, best):
    """Yields the cost of goods and the baskets, if a group of suppliers sells everything between them."""
    cost, baskets = 0, {}
    for item in needed:
        sellers = [s for s in group if item in best[s]]
        if not sellers:
            return
        supplier = min(sellers, key=lambda s: best[s][item][0])
        cost += best[supplier][item][0]
        baskets.setdefault(supplier, []).append(best[supplier][item][1])
    if len(baskets) == len(group):
        yield cost, baskets


if __name__ == "__main__":
    print(json.dumps(Buyer(json.load(sys.stdin)).shop()))
