import type { Api } from "../../api/types";

type Order = Pick<Api["OrderReport"], "total_from">;

const words: Record<NonNullable<Order["total_from"]>, string> = {
  shop_quote: "The shop quoted this total.",
  learnt_terms: "This total is worked out from what the shop said of other orders.",
  typed_terms: "This total is worked out from typed terms. The shop was not asked for it.",
};

/** Says where an order's total came from. A run in which no shop was asked does not give that. */
export function TotalFrom({ of }: { of: Order }) {
  return <p className="hint">{words[of.total_from ?? "typed_terms"]}</p>;
}

/** Names the part of a shop's quote that its goods, discount, shipping and tax do not explain. */
export function otherName(amount: number): string {
  return amount < 0 ? "Other savings" : "Other charges";
}

/** A line of a bill that is no product, such as shipping. */
export function Charge({ name, children }: { name: string; children: string }) {
  return (
    <li className="hint">
      {name} <span className="amount">{children}</span>
    </li>
  );
}
