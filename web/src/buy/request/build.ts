import { foldName } from "../matches/offer";
import {
  type Draft,
  described,
  everySupplier,
  isBlank,
  isColumnsOf,
  isMultiplied,
  type Kept,
  quantityKey,
  termField,
} from "./draft";
import { isAsked, quotingOf } from "./quoting";
import { currenciesOf, type Sources, type Supplier } from "./sources";
import { entryOf, isFilled, rowsOf, termLists } from "./termRows";
import { ticksAmong, ticksOf } from "./ticks";
import { inCurrency, withUnit } from "./units";

/** The terms that the form has a field for. */
export const terms = ["shipping", "delivery", "tax", "free_shipping_over", "minimum_order"] as const;
export type Term = (typeof terms)[number];

export const anySupplier: Supplier = { name: everySupplier, currencies: [], needs: [], offers: 0, terms: {} };

export const addressParts = ["name", "street", "city", "region", "postal_code", "email", "phone"] as const;

/** A rate's field names both currencies, so that it is not reused when the budget's changes. */
export const rateField = (code: string, budgetCurrency: string) => `rates.${code}.${budgetCurrency}`;

/**
 * The terms that a request has to give for a supplier. One that is asked gives its own,
 * and one that ships by country may have them once it knows the country.
 */
export const missingTerms = (draft: Draft, supplier: Supplier) =>
  supplier.needs_country || isAsked(draft, supplier) ? [] : supplier.needs.filter((need) => need !== "currency");

export const feeCurrency = ({ currencies }: Pick<Supplier, "currencies">, budgetCurrency: string) =>
  currencies.includes(budgetCurrency) ? budgetCurrency : (currencies[0] ?? budgetCurrency);

/** The items that are sent. A problem's index counts these. */
export const wantedItems = (draft: Draft) => draft.items.filter((item) => !isBlank(item));

/** The kept conditions. They are sent first, so a problem's index counts these. */
export const keptConditions = ({ kept }: Draft) => kept.filter(({ path }) => path[0] === "conditions");

type Tree = Record<string, unknown>;

export const isTree = (value: unknown): value is Tree =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Makes nested objects of values and the paths to them. Blank values are left out, and a later value wins. */
function treeOf(leaves: Kept[]): Tree {
  const given = leaves.filter(({ value }) => value !== undefined && value !== "");
  const branches = new Map<string, Kept[]>();
  for (const { path, value } of given) {
    const [key = "", ...rest] = path;
    branches.set(key, [...(branches.get(key) ?? []), { path: rest, value }]);
  }
  return Object.fromEntries(
    [...branches].map(([key, below]) => [key, below.at(-1)?.path.length ? treeOf(below) : below.at(-1)?.value]),
  );
}

const leaf = (value: unknown, ...path: string[]): Kept => ({ path, value });

export function termValue(term: Term, typed: string, currency: string): string {
  if (term === "tax") return withUnit(typed, "%");
  return term === "delivery" ? withUnit(typed, " days") : inCurrency(typed, currency);
}

function termLeaves(draft: Draft, { suppliers, currency, known }: Sources): Kept[] {
  return [...suppliers, anySupplier].flatMap((supplier) => {
    const { name } = supplier;
    const fees = feeCurrency(supplier, currency);
    const single = terms.map((term) =>
      leaf(termValue(term, draft.answers[termField(name, term)] ?? "", fees), "suppliers", name, term),
    );
    const listed = termLists.map((list) => {
      const rows = rowsOf(draft, name, list).filter(isFilled);
      return leaf(rows.length > 0 ? rows.map((row) => entryOf(row, fees)) : undefined, "suppliers", name, list);
    });
    // The form cannot name the shops of a catalog that it could not read, so the run must ask none of them.
    const unnamed = known ? draft.answers[termField(name, "quote")] : "never";
    const quote = leaf(supplier === anySupplier ? unnamed : quotingOf(draft, supplier), "suppliers", name, "quote");
    const cart = leaf(draft.answers[termField(name, "cart")]?.trim(), "suppliers", name, "cart");
    return [...single, ...listed, quote, cart];
  });
}

/** A kept term joins its supplier's other terms, even if the earlier request spelt the name another way. */
function keptLeaves({ kept }: Draft, { suppliers }: Sources): Kept[] {
  return kept
    .filter(({ path }) => path[0] !== "conditions" && path[0] !== "catalogs")
    .map(({ path, value }) => {
      const supplier =
        path[0] === "suppliers" && suppliers.find(({ name }) => foldName(name) === foldName(path[1] ?? ""));
      return { path: supplier ? path.with(1, supplier.name) : path, value };
    });
}

function titleOf(names: string[]): string {
  const title = names.slice(0, 3).join(", ") + (names.length > 3 ? " and more" : "");
  return title.slice(0, 150).toWellFormed();
}

/** Returns what the lists that are still in use leave out. Skipping an item that is wanted after all would take it away. */
function skippedNames({ items, leftOut = [] }: Draft): string[] {
  const wanted = new Set(items.map(({ name }) => foldName(name)));
  const sources = new Set(items.map(({ source }) => source));
  return leftOut.flatMap(({ source, name }) =>
    sources.has(source) && foldName(name) && !wanted.has(foldName(name)) ? name : [],
  );
}

const dayAndTime = (day: string, time: string) => day && `${day} ${time}`.trim();

export function buildRequest(draft: Draft, sources: Sources): Tree {
  const { answers } = draft;
  const { currency } = sources;
  const items = wantedItems(draft).map((item) => ({
    ...described(item),
    quantity: item[quantityKey(item, isMultiplied(draft))],
    optional: item.optional || undefined,
    // With no offers, a run uses the exact and confirmed matches, which are those that start out ticked.
    offers: ticksAmong(ticksOf(draft, item.name), sources.known)?.offers.map(({ supplier, key }) => ({
      supplier,
      key,
    })),
  }));
  const skipped = skippedNames(draft);
  const foreign = [...currenciesOf(sources.suppliers), ...draft.ratesAsked].filter((code) => code !== currency);
  return {
    ...treeOf([
      ...keptLeaves(draft, sources),
      leaf(draft.title.trim() || titleOf(items.map(({ item }) => item)), "title"),
      leaf(answers.times?.trim(), "times"),
      leaf(inCurrency(draft.budget, currency), "budget"),
      leaf(dayAndTime(draft.deadline, draft.deadlineTime), "deadline"),
      leaf(dayAndTime(draft.orderDay, draft.orderTime), "order_at"),
      leaf(draft.country, "destination", "country"),
      ...addressParts.map((part) => leaf(answers[`destination.${part}`]?.trim(), "destination", part)),
      ...foreign.map((code) => leaf(answers[rateField(code, currency)]?.trim(), "rates", code)),
      ...termLeaves(draft, sources),
      leaf(withUnit(draft.tolerance, "%"), "price_tolerance"),
      leaf(withUnit(draft.validFor, "m"), "valid_for"),
      leaf(draft.noExtraUnits ? false : undefined, "extra_units"),
      leaf(draft.twoAtOnce ? 2 : undefined, "stress"),
    ]),
    // A request can skip only what is among its items.
    items: [...items, ...skipped.map((item) => ({ item }))],
    skip: skipped.length > 0 ? skipped : undefined,
    timezone: draft.timezone,
    catalogs: sources.all.map(({ name, choice: { stored, url, settings } }) => ({
      stored,
      url,
      ...settings,
      columns: draft.kept.find((part) => isColumnsOf(part, name))?.value,
    })),
    conditions: [...keptConditions(draft).map(({ value }) => value), ...draft.survive.map((kind) => ({ kind }))],
  };
}
