import {
  blankCandidate,
  type Candidate,
  finderOf,
  foldName,
  idOf,
  type Offer,
  pairingOf,
  usedByDefault,
} from "../matches/offer";
import { type Draft, type DraftItem, draft, edit } from "./draft";

/** An offer that was ticked. It has no price, since that would go out of date. */
interface Ticked extends Pick<Offer, "supplier" | "key" | "title" | "variant"> {
  /** This tick created the match, so unticking forgets it. */
  taught?: boolean;
}

/** What the person has said of an item's offers. Until they say anything, exact and confirmed matches are ticked. */
export interface Ticks {
  offers: Ticked[];
  /** The ids of offers that were unticked, and so are not suggested again. */
  declined: string[];
}

/** The prefix keeps an item named "constructor" from finding what every object has. */
export const ticksKey = (name: string) => `for ${foldName(name)}`;

export const ticksOf = ({ ticks }: Draft, name: string): Ticks | undefined => ticks[ticksKey(name)];

/** The server gives an item at least this many candidates before it leaves out any that is ticked. */
const leastProposed = 10;

/** Adds the ticked offers that were asked about and did not come back, as when next month's price list has dropped one. */
export function withGone(candidates: Candidate[], asked: Ticked[]): Candidate[] {
  if (candidates.filter(usedByDefault).length >= leastProposed) return candidates;
  const find = finderOf(candidates);
  const gone = asked.filter((offer) => !find(offer));
  return [...candidates, ...gone.map(({ taught: _, ...offer }) => ({ ...blankCandidate, ...offer, gone: true }))];
}

/** Where an item stands: what can be bought for it, and what is likely but not yet ticked. */
export interface Standing {
  ticked: Offer[];
  suggested: Candidate[];
}

export function standingOf(ticks: Ticks | undefined, candidates: Candidate[]): Standing {
  const find = finderOf(candidates);
  const ticked = ticks?.offers.map((offer) => find(offer) ?? offer) ?? candidates.filter(usedByDefault);
  const decided = new Set([...ticked.map(idOf), ...(ticks?.declined ?? [])]);
  const suggested = candidates.filter(
    (offer) => ((offer.likely && !offer.rejected) || usedByDefault(offer)) && !decided.has(idOf(offer)),
  );
  return { ticked, suggested };
}

/**
 * Returns the best candidate of each supplier that has nothing ticked or suggested, since it may sell the item for less.
 * A part number that some offer has exactly gets none, since a near number is another part.
 */
export function runnersUp(name: string, { ticked, suggested }: Standing, candidates: Candidate[]): Candidate[] {
  if (/\d/.test(name) && ticked.some(({ exact }) => exact)) return [];
  const covered = new Set([...ticked, ...suggested].flatMap(({ supplier, gone }) => (gone ? [] : foldName(supplier))));
  const others = candidates.filter((one) => !one.rejected && !one.gone && !covered.has(foldName(one.supplier)));
  return [...Map.groupBy(others, ({ supplier }) => supplier).values()].flatMap((own) => own.slice(0, 1));
}

export const canBeBought = ({ ticked }: Standing) => ticked.some(({ available }) => available !== false);

export const needsAttention = (standing: Standing) =>
  standing.suggested.length > 0 || !canBeBought(standing) || standing.ticked.some(({ gone }) => gone);

/** Some offers to tick or untick for an item, and the candidates that were on show for it. */
interface Ticking {
  item: string;
  candidates: Candidate[];
  offers: Offer[];
}

const asTicked = (offer: Offer): Ticked => {
  const { supplier, key, title, variant } = offer;
  return { supplier, key, title, variant, taught: !usedByDefault(offer) };
};

/** Ticks or unticks offers. It returns the matches that the organisation should now remember, or else forget. */
export function setTicked(tickings: Ticking[], on: boolean) {
  const all = { ...draft.get().ticks };
  const pairings = tickings.flatMap(({ item, candidates, offers }) => {
    const before = all[ticksKey(item)] ?? { offers: candidates.filter(usedByDefault).map(asTicked), declined: [] };
    const ids = offers.map(idOf);
    const find = finderOf(candidates);
    const isMeant = (offer: Ticked) => ids.includes(idOf(find(offer) ?? offer));
    const others = before.offers.filter((offer) => !isMeant(offer));
    const declined = before.declined.filter((id) => !ids.includes(id));
    const changed = on ? offers.map(asTicked) : before.offers.filter(isMeant);
    all[ticksKey(item)] = on
      ? { offers: [...others, ...changed], declined }
      : { offers: others, declined: [...declined, ...ids] };
    return changed.filter(({ taught }) => taught).map((offer) => pairingOf(item, offer));
  });
  edit({ ticks: all });
  return pairings;
}

/** Leaves out the ticks of suppliers whose catalogs are no longer in the request. */
export function ticksAmong(ticks: Ticks | undefined, suppliers: Set<string> | undefined): Ticks | undefined {
  if (!ticks || !suppliers) return ticks;
  const offers = ticks.offers.filter(({ supplier }) => suppliers.has(foldName(supplier)));
  return offers.length === ticks.offers.length ? ticks : { ...ticks, offers };
}

/** An item whose candidates are known, and where it stands. */
export interface Matched extends Standing {
  item: DraftItem;
  candidates: Candidate[];
}

/** Returns the items whose candidates are known. Of those that share a name, it returns the first. */
export function matchedItems(now: Draft, byName: Map<string, Candidate[]>, suppliers?: Set<string>): Matched[] {
  return [...Map.groupBy(now.items, ({ name }) => foldName(name))].flatMap(([name, [item]]) => {
    const candidates = byName.get(name);
    if (!item || !candidates) return [];
    return { item, candidates, ...standingOf(ticksAmong(ticksOf(now, name), suppliers), candidates) };
  });
}
