import "./matches.css";
import type { ReactNode } from "react";
import { price } from "../../lib/money";
import { joinFacts, number } from "../../lib/words";
import { Checkbox } from "../../ui/Field";
import type { Offer } from "./offer";

function reasonFor({ exact, rejected, by_model, untried }: Offer): string | undefined {
  if (untried) return "tried as the shop's own id when you rehearse";
  if (rejected) return "rejected before";
  if (exact) return "has that name";
  return by_model ? "suggested by the model, unverified" : undefined;
}

/** Rounds a unit price for reading, since dividing by a pack can give any number of decimals. */
function unitPrice({ price: each = "", currency = "", pack = 1 }: Offer): string {
  const rounded = Number(each) >= 10 ? Number(each).toFixed(2) : Number(each).toPrecision(3);
  return price(pack > 1 ? String(Number(rounded)) : each, currency);
}

interface Props {
  offer: Offer;
  ticked: boolean;
  likely?: boolean;
  onChange: (ticked: boolean) => void;
  /** A control at the end of the line. */
  children?: ReactNode;
}

/** An offer to tick: its title and variant, its supplier and pack, and its price a unit. */
export function OfferLine({ offer, ticked, likely, onChange, children }: Props) {
  const { supplier, key, title, variant, pack = 1, pack_price, currency = "", available, gone } = offer;
  const facts = joinFacts(
    supplier,
    title && title !== key && key,
    pack > 1 && `pack of ${number(pack)}${pack_price ? ` for ${price(pack_price, currency)}` : ""}`,
    reasonFor(offer),
  );
  return (
    <li className="offer">
      <Checkbox on={ticked} onChange={onChange}>
        <span className="named">
          <span>
            {title || key} {variant && <strong>{variant}</strong>}{" "}
            {likely && <span className="badge warn">Likely</span>}{" "}
            {available === false && <span className="badge bad">{gone ? "No longer offered" : "Sold out"}</span>}
          </span>{" "}
          <span className="hint">{facts}</span>
        </span>{" "}
        {offer.price && (
          <span className="amount">
            {unitPrice(offer)} <span className="hint">each</span>
          </span>
        )}
      </Checkbox>
      {children}
    </li>
  );
}
