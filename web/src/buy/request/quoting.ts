// Decides which shops a run asks for quotes. The request states it for each, so that the run does what the form says.

import { blankCandidate, type Candidate, foldName } from "../matches/offer";
import { type Draft, everySupplier, termField } from "./draft";
import type { Supplier } from "./sources";

type Quoting = "live" | "never";

/** Reads a `quote` term, in any of the ways that a request may write it. */
const readQuoting = (written: string): Quoting => (/^(live|on|true|yes)$/i.test(written) ? "live" : "never");

/** Whether a supplier's fee or delivery time is known, from its catalog or from the form. */
const hasTerm = ({ answers }: Draft, { name, needs }: Supplier, term: "shipping" | "delivery") =>
  !needs.includes(term) || [name, everySupplier].some((whose) => answers[termField(whose, term)]?.trim());

/** Says whether a supplier is asked, or nothing if it has no checkout to ask. Until the person chooses, it is asked for what is missing. */
export function quotingOf(draft: Draft, supplier: Supplier): Quoting | undefined {
  const { name, terms, ids_only } = supplier;
  if (!terms.ucp) return undefined;
  if (ids_only) return "live";
  const chosen =
    draft.answers[termField(name, "quote")] || terms.quote || draft.answers[termField(everySupplier, "quote")];
  if (chosen) return readQuoting(chosen);
  return hasTerm(draft, supplier, "shipping") && hasTerm(draft, supplier, "delivery") ? "never" : "live";
}

export const isAsked = (draft: Draft, supplier: Supplier) => quotingOf(draft, supplier) === "live";

/** Gives suppliers the checkout addresses that a reopened request has kept. One that no catalog has is known only by that address. */
export function withKeptCheckouts(suppliers: Supplier[], { kept }: Pick<Draft, "kept">): Supplier[] {
  const typed = kept.flatMap(({ path: [key, name = "", term], value }) =>
    key === "suppliers" && term === "ucp" ? { name, ucp: String(value) } : [],
  );
  const addressOf = (name: string) => typed.find((one) => foldName(one.name) === foldName(name))?.ucp;
  const listed = suppliers.map((supplier) => {
    const ucp = addressOf(supplier.name) ?? supplier.terms.ucp ?? addressOf(everySupplier);
    return ucp ? { ...supplier, terms: { ...supplier.terms, ucp } } : supplier;
  });
  const names = [everySupplier, ...suppliers.map(({ name }) => foldName(name))];
  const others = typed
    .filter(({ name }) => !names.includes(foldName(name)))
    .map(({ name, ucp }) => ({ name, terms: { ucp }, ids_only: true, offers: 0, currencies: [], needs: [] }));
  return [...listed, ...others];
}

/** A candidate for an id at a shop with no catalog. Only its checkout can say whether it sells that. */
export const idCandidate = (supplier: string, key: string): Candidate => ({
  ...blankCandidate,
  supplier,
  key,
  available: true,
  exact: true,
  untried: true,
});
