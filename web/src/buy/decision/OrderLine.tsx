import type { Api } from "../../api/types";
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
