import type { Api } from "../../api/types";
import { price } from "../../lib/money";
import { joinFacts, number } from "../../lib/words";
import { WebLink } from "../../ui/WebLink";

const offerPrice = (offer: Api["OfferView"]) => price(offer.price, offer.currency);

function offerNotes(offer: Api["OfferView"]): string[] {
  const { available, in_doubt, preorder, pack, min_quantity, sale, delivery } = offer;
  return [
    in_doubt && "in doubt until its column is explained",
    !available && "sold out",
    preorder && "preorder",
    sale?.active && "on sale",
    pack > 1 && `price for one, in packs of ${number(pack)}`,
    min_quantity > 1 && `at least ${number(min_quantity)}`,
    delivery && `delivery ${delivery}`,
  ].filter((note) => typeof note === "string");
}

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
