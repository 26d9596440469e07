import type { Api } from "../../api/types";
import { webAddress } from "../../lib/links";
import { money, price } from "../../lib/money";
import { joinFacts, number, sayQuantity } from "../../lib/words";
import { WebLink } from "../../ui/WebLink";

type Line = Api["ShopLine"];

/** What the person's own list calls a line, where the shop's title does not say the same. */
const ownNames = ({ item, description, title }: Line) =>
  [item, description].filter((name) => name && name !== title).join(": ");

function sayUnits({ pack, units, needed, extra_units }: Line): string {
  const parts = [
    pack > 1 && `${number(units)} units in all`,
    units !== needed && `${number(needed)} needed${units < needed ? " with the other lines for it" : ""}`,
    extra_units && `${number(extra_units)} extra`,
  ];
  return parts.map((part) => (part ? `, ${part}` : "")).join("");
}

/** Everything that tells one line of an order from another: the shop's names for it, and the person's. */
export function LineFacts({ line }: { line: Line }) {
  const own = ownNames(line);
  const mpn = line.mpn !== line.item && line.mpn !== line.sku && line.mpn;
  const details = joinFacts(own && `for ${own}`, mpn && `MPN ${mpn}`, line.references?.join(", "));
  return (
    <span className="line-facts">
      <span>
        {sayQuantity(line)} × <WebLink href={line.url}>{line.title}</WebLink>{" "}
        <span className="hint">
          at {price(line.unit_price, line.currency, line.currency_digits)}
          {line.pack > 1 && " a pack"}
          {sayUnits(line)}
        </span>
      </span>{" "}
      <span className="hint">
        {line.sku !== line.title && (
          <>
            SKU <code>{line.sku}</code>
            {details && " · "}
          </>
        )}
        {details}
      </span>
    </span>
  );
}

/** An amount as planned, with the most that it may rise to under it. */
export function Amounts({ of }: { of: Line | Api["ShopOrder"] }) {
  return (
    <span className="amount with-limit">
      {money(of.total, of)} <span className="hint">at most {money(of.limit, of)}</span>
    </span>
  );
}

interface ChoicesProps {
  of: { shipping_option?: string; discount_code?: string };
}

export function Choices({ of: { shipping_option, discount_code } }: ChoicesProps) {
  if (!shipping_option && !discount_code) return null;
  return (
    <p className="choices">
      {discount_code && (
        <>
          Discount code: <code>{discount_code}</code>
        </>
      )}
      {discount_code && shipping_option && " · "}
      {shipping_option && (
        <>
          Shipping: <strong>{shipping_option}</strong>
        </>
      )}
    </p>
  );
}

interface CartLinkProps {
  cart?: Api["CartLink"];
  supplier: string;
  /** There is a better link beside it. */
  minor?: boolean;
}

/** Opens a shop's cart with a whole order in it. */
export function CartLink({ cart, supplier, minor }: CartLinkProps) {
  if (!cart || !webAddress(cart.url)) return null;
  return (
    <div className="row">
      <WebLink href={cart.url} className={minor ? "button" : "button primary"}>
        Open the cart at {supplier}
      </WebLink>
      <span className="hint">
        {minor && "For when that link has lapsed. "}
        {cart.code_to_enter
          ? `It has every line. Enter the code ${cart.code_to_enter} at the checkout.`
          : "It has this whole order in it. Check the total before you pay."}
      </span>
    </div>
  );
}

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
