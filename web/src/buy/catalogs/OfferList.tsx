import type { Api } from "../../api/types";
import { joinFacts } from "../../lib/words";
import { WebLink } from "../../ui/WebLink";
import { offerNotes, offerPrice } from "./offers";

export function OfferList({ offers }: { offers: Api["OfferView"][] }) {
  return (
    <ul className="bill" aria-label="Offers">
      {offers.map((offer) => (
        <li key={`${offer.line} ${offer.key}`}>
          <span>
            <WebLink href={offer.url}>{offer.title}</WebLink>{" "}
            <span className="hint">
              {joinFacts(
                offer.supplier,
                ...offerNotes(offer),
                offer.shipping && `shipping ${offer.shipping}`,
                ...(offer.shipping_options ?? []),
              )}
            </span>
          </span>
          <strong className="amount">{offerPrice(offer)}</strong>
        </li>
      ))}
    </ul>
  );
}
