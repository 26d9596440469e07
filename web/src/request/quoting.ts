// Which shops a run will ask for their terms. The request says so for each, so that it does just what the form has told.
import type { Candidate } from "../matches/offer";
import { foldName } from "../matches/offer";
import { type Draft, everySupplier, termField } from "./draft";
import type { Supplier } from "./sources";

export type Quoting = "live" | "never";

/** Reads a `quote` term, in any of the ways that a request may write it. */
export const readQuoting = (written: string): Quoting => (/^(live|on|true|yes)$/i.test(written) ? "live" : "never");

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

/** Stands for whatever a shop with no catalog may sell under an id. Only its checkout can say. */
export const idCandidate = (supplier: string, key: string): Candidate => ({
  ...{ supplier, key, title: "", variant: "", sku: "", pack: 1, price: "", pack_price: "", currency: "" },
  ...{ available: true, likely: false, exact: true, confirmed: false, rejected: false, by_model: false, untried: true },
});
