import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, call } from "../api/client";
import type { Api } from "../api/types";
import { useSettled } from "../lib/useSettled";
import { type Candidate, foldName, idOf } from "../matches/offer";
import { proposalsKey } from "../matches/remembered";
import { wantedItems } from "./build";
import { type Draft, type DraftItem, described, draft } from "./draft";
import type { Sources } from "./sources";
import { ticksOf, withGone } from "./ticks";

const mostItems = 1000;

/** Each question about a shop's address visits the shop, so typing has to pause for longer. */
export const pauseMs = (catalogs: Api["CatalogChoice"][]) => (catalogs.some(({ url }) => url) ? 800 : 250);

/** Returns each item once, as much of it as bears on which offers will do. */
function distinct(items: DraftItem[]): Api["Item"][] {
  const byName = Map.groupBy(items.map(described), ({ item }) => foldName(item));
  return [...byName.values()].slice(0, mostItems).map((same) => ({
    item: same[0]?.item ?? "",
    quantity: 1,
    any_of: same.flatMap(({ any_of }) => any_of ?? []),
    description: same[0]?.description,
  }));
}

/** The ticks go along, so that each ticked offer comes back with its price, and brings up the other suppliers' offers. */
async function propose({ items, ...rest }: Api["MatchQuery"]): Promise<Api["ProposedMatches"]> {
  const ticks = items.map(({ item }) => ticksOf(draft.get(), item)?.offers ?? []);
  const ticked = items.map((item, i) => {
    const offers = ticks[i]?.map(({ supplier, key }) => ({ supplier, key }));
    return { ...item, offers: offers?.length ? offers : undefined };
  });
  const proposed = await call(api.POST("/api/matches/propose", { body: { ...rest, items: ticked } }));
  // A catalog that could not be read may well have the offers that did not come back.
  if (proposed.catalogs.some(({ failure }) => failure)) return proposed;
  return {
    ...proposed,
    items: proposed.items.map((one, i) => ({ ...one, candidates: withGone(one.candidates, ticks[i] ?? []) })),
  };
}

/** The candidates for each item, by its folded name. An item that has just been renamed has none yet. */
export type CandidatesByName = Map<string, Candidate[]>;

function gather(proposed?: Api["ProposedMatches"], byModel?: Api["ProposedMatches"]): CandidatesByName {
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
export function useProposals(now: Draft, { all, reading }: Sources) {
  const catalogs = all.map(({ choice }) => choice);
  const items = useSettled(JSON.stringify(distinct(wantedItems(now))), pauseMs(catalogs));
  const query = useQuery({
    queryKey: [...proposalsKey, items, catalogs],
    queryFn: () => propose({ items: JSON.parse(items), catalogs }),
    enabled: !reading && items !== "[]",
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    // Whatever was proposed earlier for the same names may be from before a tick.
    gcTime: 0,
  });
  const model = useMutation({
    mutationFn: (unsure: DraftItem[]) => propose({ items: distinct(unsure), catalogs, model: true }),
  });
  const candidates = useMemo(() => gather(query.data, model.data), [query.data, model.data]);
  return { candidates, query, model };
}

export type Proposals = ReturnType<typeof useProposals>;
