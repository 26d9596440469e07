import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { useDebounced } from "../../lib/useDebounced";
import { unique } from "../../lib/words";
import { type Candidate, foldName, idOf } from "../matches/offer";
import { proposalsKey } from "../matches/remembered";
import { wantedItems } from "./build";
import { type Draft, type DraftItem, described, draft } from "./draft";
import { idCandidate } from "./quoting";
import type { Sources } from "./sources";
import { ticksOf, withGone } from "./ticks";

const mostItems = 1000;

/** Each question about a shop's address visits the shop, so typing has to pause for longer. */
export const pauseMs = (catalogs: Api["CatalogChoice"][]) => (catalogs.some(({ url }) => url) ? 800 : 250);

/** Returns each item once, with only the fields that affect matching. */
function distinct(items: DraftItem[]): Api["Item"][] {
  const byName = Map.groupBy(items.map(described), ({ item }) => foldName(item));
  return [...byName.values()].slice(0, mostItems).map((same) => ({
    item: same[0]?.item ?? "",
    quantity: 1,
    any_of: same.flatMap(({ any_of }) => any_of ?? []),
    description: same[0]?.description,
  }));
}

/**
 * The ticks go along, so that each ticked offer comes back with its price, and brings up the other suppliers' offers.
 * Each shop that has no catalog gets a candidate for each of an item's names.
 */
async function propose({ items, ...rest }: Api["MatchQuery"], shops: string[]): Promise<Proposed> {
  const ticks = items.map(({ item }) => ticksOf(draft.get(), item)?.offers ?? []);
  const ticked = items.map((item, i) => {
    const offers = ticks[i]?.map(({ supplier, key }) => ({ supplier, key }));
    return { ...item, offers: offers?.length ? offers : undefined };
  });
  const body = { ...rest, items: ticked };
  const proposed = rest.catalogs.length > 0 ? await call(api.POST("/api/matches/propose", { body })) : undefined;
  // A catalog that could not be read may well have the offers that did not come back.
  const isWhole = !proposed?.catalogs.some(({ failure }) => failure);
  const withIds = items.map(({ item, any_of = [] }, i) => {
    const own = ticks[i] ?? [];
    const ids = shops.flatMap((shop) => {
      const keys = own.filter(({ supplier }) => foldName(supplier) === foldName(shop)).map(({ key }) => key);
      return unique([item, ...any_of, ...keys]).map((key) => idCandidate(shop, key));
    });
    const candidates = [...(proposed?.items[i]?.candidates ?? []), ...ids];
    return { item, candidates: isWhole ? withGone(candidates, own) : candidates };
  });
  return { items: withIds, warnings: proposed?.warnings };
}

interface Proposed {
  items: { item: string; candidates: Candidate[] }[];
  warnings?: string[];
}

/** The candidates for each item, by its folded name. An item that has just been renamed has none yet. */
type CandidatesByName = Map<string, Candidate[]>;

function gather(proposed?: Proposed, byModel?: Proposed): CandidatesByName {
  const all = new Map(proposed?.items.map(({ item, candidates }) => [foldName(item), candidates]));
  for (const { item, candidates } of byModel?.items ?? []) {
    const own = all.get(foldName(item));
    const more = candidates.filter(({ by_model }) => by_model);
    if (!own || more.length === 0) continue;
    const isSuggested = (one: Candidate) => more.some((other) => idOf(other) === idOf(one));
    all.set(foldName(item), [
      ...own.map((one) => (isSuggested(one) ? { ...one, by_model: true } : one)),
      ...more.filter((one) => !own.some((other) => idOf(other) === idOf(one))),
    ]);
  }
  return all;
}

/** Ranks the catalogs' offers for the whole list at once, and again whenever a name or a catalog changes. */
export function useProposals(now: Draft, { all, suppliers, reading }: Sources) {
  const shops = suppliers.filter(({ ids_only }) => ids_only).map(({ name }) => name);
  const catalogs = all.map(({ choice }) => choice);
  const items = useDebounced(JSON.stringify(distinct(wantedItems(now))), pauseMs(catalogs));
  const query = useQuery({
    queryKey: [...proposalsKey, items, catalogs, shops],
    queryFn: () => propose({ items: JSON.parse(items), catalogs }, shops),
    enabled: !reading && items !== "[]",
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    // Whatever was proposed earlier for the same names may be from before a tick.
    gcTime: 0,
  });
  const model = useMutation({
    mutationFn: (unsure: DraftItem[]) => propose({ items: distinct(unsure), catalogs, model: true }, []),
  });
  const candidates = useMemo(() => gather(query.data, model.data), [query.data, model.data]);
  return { candidates, query, model };
}

export type Proposals = ReturnType<typeof useProposals>;
