import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { flushSync } from "react-dom";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { useDebounced } from "../../lib/useDebounced";
import { number } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Input } from "../../ui/Field";
import { Failure } from "../../ui/Notice";
import { OfferLine } from "../matches/OfferLine";
import { type Candidate, finderOf, foundOffer, idOf, type Offer, pairingOf } from "../matches/offer";
import { useRemember } from "../matches/remembered";
import { draft } from "./draft";
import { unmark } from "./marks";
import { pauseMs } from "./proposals";
import { runnersUp, type Standing, setTicked } from "./ticks";

/** How many of the nearest offers are shown at once for an item that has no likely one. */
const fewNearest = 3;

function useSearch(words: string, catalogs: Api["CatalogChoice"][]) {
  const q = useDebounced(words.trim(), pauseMs(catalogs));
  const { country, timezone } = draft.get();
  const body = { catalogs, country, timezone, q, limit: 12 };
  const search = useQuery({
    queryKey: ["catalogs", "search", body],
    queryFn: () => call(api.POST("/api/offers/search", { body })),
    enabled: q !== "",
    placeholderData: keepPreviousData,
    staleTime: 60_000,
    refetchOnWindowFocus: false,
  });
  return { found: q ? search.data : undefined, error: search.error };
}

/**
 * Keeps each offer where it was first shown. A tick changes the ranking,
 * and a list that moved under the pointer would get the next tick wrong.
 */
function usePlaces(wanted: Offer[], known: Offer[]): Offer[] {
  const [places, setPlaces] = useState<Offer[]>([]);
  const placed = new Set(places.map(idOf));
  const fresh = new Map(wanted.filter((offer) => !placed.has(idOf(offer))).map((offer) => [idOf(offer), offer]));
  if (fresh.size > 0) setPlaces([...places, ...fresh.values()]);
  const latest = new Map(known.map((offer) => [idOf(offer), offer]));
  return places.flatMap((offer) => latest.get(idOf(offer)) ?? []);
}

interface Props {
  /** The item's row, and its name. */
  id: string;
  name: string;
  candidates: Candidate[];
  standing: Standing;
  catalogs: Api["CatalogChoice"][];
}

/** The offers that could do for one item. Exactly those that are ticked can be bought. */
export function OfferPicker({ id, name, candidates, standing: { ticked, suggested }, catalogs }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const [words, setWords] = useState("");
  const search = useSearch(words, catalogs);
  const remember = useRemember();
  const picker = useRef<HTMLFieldSetElement>(null);

  const find = finderOf(candidates);
  const found = (search.found?.offers ?? []).map(foundOffer).map((offer) => find(offer) ?? offer);
  const isAmong = (offers: Offer[], offer: Offer) => offers.some((other) => idOf(other) === idOf(offer));
  const isBare = ticked.length + suggested.length === 0;
  const nearest = showsAll ? candidates : isBare ? candidates.slice(0, fewNearest) : [];
  const shown = usePlaces(
    [
      ...ticked,
      ...suggested,
      ...candidates.filter(({ by_model }) => by_model),
      ...nearest,
      ...runnersUp(name, { ticked, suggested }, candidates),
    ].filter((offer) => !isAmong(found, offer)),
    [...ticked, ...candidates],
  );
  const hidden = candidates.filter((offer) => !isAmong(shown, offer)).length;
  const results = found.filter((offer) => !isAmong(shown, offer));

  const tick = (offer: Offer, on: boolean) => {
    unmark(`${id}.item`);
    const pairings = setTicked([{ item: name, candidates, offers: [offer] }], on);
    remember.mutate(on ? { confirm: pairings } : { forget: pairings });
  };
  const line = (offer: Offer) => {
    const isTicked = isAmong(ticked, offer);
    const canReject = !isTicked && offer.likely && !offer.exact && !offer.rejected;
    return (
      <OfferLine
        key={idOf(offer)}
        offer={offer}
        ticked={isTicked}
        likely={isAmong(suggested, offer)}
        onChange={(on) => tick(offer, on)}
      >
        {canReject && (
          <Button
            look="quiet"
            title="Do not suggest it again"
            aria-label={`Reject ${offer.title} from ${offer.supplier}`}
            onClick={({ currentTarget }) => {
              currentTarget.parentElement?.querySelector("input")?.focus();
              remember.mutate({ reject: [pairingOf(name, offer)] });
            }}
          >
            Reject
          </Button>
        )}
      </OfferLine>
    );
  };
  // The button goes, so its focus moves to the first control that it brought up.
  const showAll = () => {
    flushSync(() => setShowsAll(true));
    picker.current?.querySelectorAll("input")[shown.length]?.focus();
  };
  const isSearchable = showsAll || isBare || words !== "";
  return (
    <fieldset ref={picker} className="picker stack tight" aria-label={`Offers for ${name}`}>
      {isBare && (
        <p className="hint">
          {shown.length > 0
            ? "These come nearest. Tick any that would do."
            : "No offer looks like this. Search with other words, or remove it."}
        </p>
      )}
      {shown.length > 0 && <ul>{shown.map(line)}</ul>}
      {!showsAll && (hidden > 0 || !isSearchable) && (
        <Button look="quiet" className="more" icon="plus" onClick={showAll}>
          {hidden > 0 ? `Show ${number(hidden)} more${isSearchable ? "" : ", or search"}` : "Search for another"}
        </Button>
      )}
      {isSearchable && (
        <Input
          type="search"
          label="Search the offers"
          maxLength={200}
          value={words}
          onChange={setWords}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      )}
      {results.length > 0 && <ul aria-label="Found">{results.map(line)}</ul>}
      {search.found && results.length === 0 && (
        <p className="hint" role="status">
          {found.length > 0 ? "Every offer with those words is listed above." : "No offer has those words."}
        </p>
      )}
      <Failure error={search.error} />
      <NotRemembered error={remember.error} />
    </fieldset>
  );
}

export function NotRemembered({ error }: { error: Error | null }) {
  return <Failure error={error}>Your ticks hold for this request, but are not remembered for the next.</Failure>;
}
