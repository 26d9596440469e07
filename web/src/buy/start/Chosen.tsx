import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Api } from "../../api/types";
import { list, unique } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Loaded } from "../../ui/Loaded";
import { Failure, Notice } from "../../ui/Notice";
import { useFirst } from "../../ui/Sentences";
import { CatalogQuestions } from "../catalogs/CatalogQuestions";
import { isDay, sayDay } from "../catalogs/delivery";
import { addToRequest, type ChosenList, leaveListOut, useChosenLists } from "../catalogs/inRequest";
import { OfferList } from "../catalogs/OfferList";
import { ListReading, Reading } from "../catalogs/Reading";
import { type Choice, nameOf, useCatalogs, viewQuery } from "../catalogs/stored";
import { today } from "../catalogs/typed";
import { Country } from "../request/Address";
import { chooseCatalog, draft, dropCatalog } from "../request/draft";
import { AskOrType, MissingTerms } from "../request/Terms";
import { Awaited } from "./Awaited";
import { FaultyLines, Leftovers } from "./ListProblems";
import { editorOf, UnsavedEdit } from "./UnsavedEdit";

function Card({ choice, onLeaveOut, children }: { choice: Choice; onLeaveOut: () => void; children: ReactNode }) {
  const name = nameOf(choice);
  return (
    <article className="card stack tight" aria-label={name}>
      <div className="row spread">
        <h3>{name}</h3>
        <div className="row">
          {choice.stored && (
            <Link className="button quiet" href={editorOf(name)}>
              Edit
            </Link>
          )}
          <Button look="quiet" icon="cross" onClick={onLeaveOut}>
            Leave out
          </Button>
        </div>
      </div>
      <UnsavedEdit name={name} />
      {children}
    </article>
  );
}

/** A catalog that was kept from an earlier purchase may promise days that have gone by since. */
function PastDelivery({ name, offers }: { name: string; offers: Api["OfferView"][] }) {
  const past = offers.find(({ delivery = "" }) => isDay(delivery) && delivery < today());
  if (!past?.delivery) return null;
  return (
    <Notice tone="warn" title={`${past.title} is to arrive by ${sayDay(past.delivery)}, which has passed.`}>
      <Link href={editorOf(name)}>Give new days</Link>
    </Notice>
  );
}

/** One of the request's catalogs: what was read, and what is still missing. */
export function ChosenCatalog({ choice }: { choice: Choice }) {
  // The card stays as it is while it is read for another country, so that the control for that keeps the focus.
  const view = useQuery({ ...viewQuery(choice, draft.useValue().country), placeholderData: keepPreviousData });
  return (
    <Card choice={choice} onLeaveOut={() => dropCatalog(choice)}>
      <Loaded query={view} what="its offers">
        {(read) => (
          <>
            <Reading view={read} />
            {choice.stored && <PastDelivery name={choice.stored} offers={read.offers} />}
            {read.suppliers.some(({ countries }) => countries) && (
              <div className="fields wide">
                <Country
                  label="Deliver to which country?"
                  hint={`Its shipping fees, times and faster services are given by country: ${list(unique(read.suppliers.flatMap(({ countries = [] }) => countries)))}`}
                />
              </div>
            )}
            {read.suppliers
              .filter(({ terms, needs }) => terms.ucp && needs.some((need) => need !== "currency"))
              .slice(0, 8)
              .map((supplier) => !supplier.ids_only && <AskOrType key={supplier.name} supplier={supplier} />)}
            <MissingTerms suppliers={read.suppliers} />
          </>
        )}
      </Loaded>
      <CatalogQuestions choice={choice} />
      {view.data && !view.data.suppliers.some(({ ids_only }) => ids_only) && (
        <details>
          <summary>{view.data.next ? "See its first offers" : "See its offers"}</summary>
          <OfferList offers={view.data.offers} />
        </details>
      )}
    </Card>
  );
}

export function ListCard({ list }: { list: ChosenList }) {
  const choice = { stored: list.name };
  const read = useQuery(viewQuery(choice, draft.useValue().country)).data?.list;
  return (
    <Card choice={choice} onLeaveOut={() => leaveListOut(list.name)}>
      {read && <ListReading list={{ ...read, skipped: read.skipped.filter(({ faulty }) => !faulty) }} />}
      <Awaited waiting={list.inQuestion}>
        <CatalogQuestions choice={choice} />
      </Awaited>
      <FaultyLines list={list} />
      <Leftovers name={list.name} />
    </Card>
  );
}

/** The stored catalogs and lists that the request does not use yet. */
export function KeptCatalogs() {
  const chosen = [...draft.useValue().catalogs.map(nameOf), ...useChosenLists().map(({ name }) => name)];
  const kept = (useCatalogs().data ?? []).filter(
    ({ name, former_names = [], offers, items }) =>
      (offers || items) && ![name, ...former_names].some((one) => chosen.includes(one)),
  );
  const [shown, more] = useFirst(
    kept.toSorted((a, b) => b.at.localeCompare(a.at)),
    4,
  );
  const choosing = useMutation({ mutationFn: addToRequest });
  if (kept.length === 0) return null;
  return (
    <>
      <div className="row">
        <span className="hint">Kept from before:</span>
        {shown.map(({ name, items }) => (
          <Button
            key={name}
            look="quiet"
            icon="plus"
            busy={choosing.isPending && choosing.variables === name}
            // A catalog's card shows why it cannot be read, beside the means to mend that.
            onClick={() => (items ? choosing.mutate(name) : chooseCatalog({ stored: name }))}
          >
            {name}
          </Button>
        ))}
        {more}
      </div>
      {choosing.isError && (
        <Failure error={choosing.error}>
          <Link href={editorOf(choosing.variables)}>Open {choosing.variables}</Link>
        </Failure>
      )}
    </>
  );
}
