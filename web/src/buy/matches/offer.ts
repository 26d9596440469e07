import type { Api } from "../../api/types";

export type Candidate = Api["MatchCandidate"] & {
  /** It is ticked, but no catalog of the request has it any more. */
  gone?: boolean;
  /** Its shop has no catalog, so only a run can say whether it sells anything under this id. */
  untried?: boolean;
};

/** An offer's supplier and key, with whatever else is known of it. */
export type Offer = Pick<Candidate, "supplier" | "key"> & Partial<Candidate>;

/** The defaults for a candidate that the server did not propose. */
export const blankCandidate = {
  ...{ title: "", variant: "", sku: "", pack: 1, price: "", pack_price: "", currency: "" },
  ...{ available: false, likely: false, exact: false, confirmed: false, rejected: false, by_model: false },
};

/** Spells a name as the server compares it, without regard to case, spacing and the invisible marks that come with pasting. */
export const foldName = (name: string) =>
  name
    .replace(/[\u00ad\u200b\ufeff\p{Bidi_Control}]/gu, "")
    .normalize("NFC")
    .trim()
    .replace(/\s+/g, " ")
    .toLowerCase();

export const idOf = ({ supplier, key }: Offer) => `${foldName(supplier)}\n${foldName(key)}`;

/** Whether a run uses an offer for its item even if nobody ticks it. */
export const usedByDefault = ({ exact, confirmed, rejected }: Offer) => Boolean((exact || confirmed) && !rejected);

/** Returns a function that finds an offer among some candidates. A request may name an offer by its key or by its SKU. */
export function finderOf(candidates: Candidate[]): (offer: Offer) => Candidate | undefined {
  const bySku = candidates.map((one) => [idOf({ supplier: one.supplier, key: one.sku }), one] as const);
  const byId = new Map([...bySku, ...candidates.map((one) => [idOf(one), one] as const)]);
  return (offer) => byId.get(idOf(offer));
}

/** Returns what confirms or rejects an offer for an item. */
export function pairingOf(item: string, { supplier, key, title = "", variant }: Offer): Api["Pairing"] {
  return { item: item.trim(), supplier, key, title, variant };
}

/** Takes an offer that a search found. Its SKU, if it has one, tells it from its variants. */
export function foundOffer(found: Api["OfferView"]): Offer {
  const { supplier, item, sku, title, variant, pack, price, pack_price, currency, available } = found;
  return { supplier, key: sku || item, title, variant, pack, price, pack_price, currency, available };
}
