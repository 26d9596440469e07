import { useQueries } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { Refusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { localCurrency } from "../../lib/places";
import { unique } from "../../lib/words";
import { type Choice, nameOf, viewQuery } from "../catalogs/stored";
import { foldName } from "../matches/offer";
import { currencyField, type Draft } from "./draft";
import { withKeptCheckouts } from "./quoting";
import { dollars } from "./units";

export type Supplier = Api["SupplierView"] & {
  /** Its catalog is a saved copy of a Shopify shop's products, which does not say where the shop is. */
  lacksAddress?: boolean;
};

/** One of the request's catalogs, as a run will read it. */
export interface Source {
  name: string;
  /** Its settings name the currency below, so that the form and the run cannot read it differently. */
  choice: Choice;
  suppliers: Supplier[];
  /** Set if its prices do not say which currency they are in. `dollar` means that they say "$". */
  unsaid?: { currency: string; dollar: boolean };
  /** Why it could not be read. */
  failure?: Error;
}

/** What the form knows of the request's catalogs. */
export interface Sources {
  all: Source[];
  suppliers: Supplier[];
  /** The suppliers' folded names. It is absent until every catalog has been read. */
  known?: Set<string>;
  /** The budget's currency. */
  currency: string;
  reading: boolean;
}

export const currenciesOf = (suppliers: Supplier[]) => unique(suppliers.flatMap(({ currencies }) => currencies));

/** Makes one supplier of those that stand in several catalogs. A term that any of them gives serves for all. */
export function mergeSuppliers(suppliers: Supplier[]): Supplier[] {
  const byName = new Map<string, Supplier>();
  for (const one of suppliers) {
    const other = byName.get(foldName(one.name)) ?? one;
    byName.set(foldName(one.name), {
      ...other,
      needs: one.needs.filter((need) => other.needs.includes(need)),
      needs_country: one.needs_country || other.needs_country,
      ids_only: one.ids_only && other.ids_only,
      terms: { ...one.terms, ...other.terms },
      currencies: currenciesOf([other, one]),
    });
  }
  return [...byName.values()];
}

/** Prefers the viewer's own currency if any price can be in it, and otherwise the first that a catalog uses. */
function likelyCurrency(suppliers: Supplier[]): string {
  const local = localCurrency();
  const used = currenciesOf(suppliers);
  const canBeLocal = used.includes(local) || (dollars.includes(local) && suppliers.some(({ dollar }) => dollar));
  return canBeLocal ? local : (used[0] ?? local);
}

const hasNoCurrency = ({ needs }: Supplier) => needs.includes("currency");

/** Decides the currency of prices that name none, or only "$": the person's answer, or else what a run would assume. */
export function sourceOf(choice: Choice, suppliers: Supplier[], budget: string, answers: Draft["answers"]): Source {
  const name = nameOf(choice);
  const set = choice.settings?.currency;
  if (set) return { name, choice, suppliers, unsaid: { currency: set, dollar: false } };
  const bare = suppliers.some(hasNoCurrency);
  if (!bare && !suppliers.some(({ dollar }) => dollar)) return { name, choice, suppliers };

  const dollar = !bare;
  const assumed = dollar && !dollars.includes(budget) ? "USD" : budget;
  const currency = answers[currencyField(name)] || assumed;
  const withCurrency = (supplier: Supplier): Supplier => {
    const readAs = supplier.dollar && dollars.includes(currency) ? "USD" : "";
    const currencies = supplier.currencies.map((code) => (code === readAs ? currency : code));
    return { ...supplier, currencies: unique(hasNoCurrency(supplier) ? [...currencies, currency] : currencies) };
  };
  return {
    name,
    choice: { ...choice, settings: { ...choice.settings, currency } },
    suppliers: suppliers.map(withCurrency),
    unsaid: { currency, dollar },
  };
}

/** Only a search reads a stored catalog with other settings than its own, as a reopened request may have. */
function searchedQuery(choice: Choice, country: string) {
  const body = { catalogs: [choice], country, limit: 1 };
  return {
    queryKey: ["catalogs", "suppliers", body],
    queryFn: async (): Promise<{ suppliers: Supplier[]; format?: string }> => {
      const [read] = (await call(api.POST("/api/offers/search", { body }))).catalogs;
      if (read?.failure) throw new Refusal(read.failure);
      return { suppliers: read?.suppliers ?? [] };
    },
  };
}

export function useSources({ catalogs, country, answers, kept, currency: chosen }: Draft): Sources {
  const views = useQueries({
    queries: catalogs.map((choice) =>
      choice.stored && choice.settings ? searchedQuery(choice, country) : viewQuery(choice, country),
    ),
  });
  const read = views.map(({ data }) =>
    (data?.suppliers ?? []).map((one) => ({
      ...one,
      lacksAddress: data?.format === "shopify-json" && !one.terms.cart,
    })),
  );
  const currency = chosen || likelyCurrency(read.flat());
  const all = catalogs.map((choice, i) => ({
    ...sourceOf(choice, read[i] ?? [], currency, answers),
    failure: views[i]?.error ?? undefined,
  }));
  const suppliers = withKeptCheckouts(mergeSuppliers(all.flatMap((source) => source.suppliers)), { kept });
  const known = views.every((view) => view.data) ? new Set(suppliers.map(({ name }) => foldName(name))) : undefined;
  return { all, suppliers, known, currency, reading: views.some((view) => view.isPending) };
}
