import { useState } from "react";
import type { Api } from "../../api/types";
import { count, listAll } from "../../lib/words";
import { Radios } from "../../ui/Field";
import { useFirst } from "../../ui/Sentences";
import { anySupplier, feeCurrency, missingTerms, type Term, terms, termValue } from "./build";
import { Disclosure } from "./Disclosure";
import { answer, draft, everySupplier, termField } from "./draft";
import { entryNames, ListedTerms } from "./ListedTerms";
import { AnswerInput } from "./Marked";
import { unmark, useErrors } from "./marks";
import { isAsked, quotingOf } from "./quoting";
import type { Sources, Supplier } from "./sources";
import { isFilled, rowsOf, termLists } from "./termRows";

const options = [
  [
    "live",
    <>
      Ask the shop{" "}
      <span className="hint">An unpaid checkout gives its prices, tax and shipping. It gets your address.</span>
    </>,
  ],
  [
    "never",
    <>
      Use typed terms <span className="hint">It gets no address until you order.</span>
    </>,
  ],
] as const;

/** Chooses where the terms of a supplier with a checkout come from. */
export function AskOrType({ supplier }: { supplier: Supplier }) {
  const { name } = supplier;
  const quoting = quotingOf(draft.useValue(), supplier);
  const field = termField(name, "quote");
  const error = useErrors()[field];
  if (!quoting) return null;
  if (supplier.ids_only) {
    return (
      <p className={error ? "error" : "hint"} tabIndex={-1} data-marked={error ? "" : undefined}>
        {error ?? `${name} has no catalog, so its checkout is asked for prices, tax and shipping when you rehearse.`}
      </p>
    );
  }
  return (
    <div tabIndex={-1} data-marked={error ? "" : undefined}>
      <Radios
        legend={`Terms of ${name}`}
        options={options}
        value={quoting}
        error={error}
        onChange={(chosen) => {
          unmark(field, termField(name, "shipping"), termField(name, "delivery"), "destination.country");
          answer(field, chosen);
        }}
      />
    </div>
  );
}

const questions = {
  shipping: { label: "Shipping from", hint: "For any order from it; 0 if it is free" },
  delivery: { label: "Delivery time from", hint: "For all its offers, such as 3 days or 2-4 business days" },
};

/** Asks for the terms that the suppliers' catalogs leave out, unless a supplier will be asked itself. */
export function MissingTerms({ suppliers }: { suppliers: Api["SupplierView"][] }) {
  const now = draft.useValue();
  const missing = suppliers.flatMap((supplier) =>
    missingTerms(now, supplier).map((term) => ({ term, name: supplier.name })),
  );
  const [first, more] = useFirst(missing, 8);
  if (missing.length === 0) return null;
  return (
    <>
      <div className="fields wide">
        {first.map(({ term, name }) => (
          <AnswerInput
            key={termField(name, term)}
            name={termField(name, term)}
            label={`${questions[term].label} ${name}`}
            hint={questions[term].hint}
          />
        ))}
      </div>
      {more}
    </>
  );
}

const labels: Record<Term, string> = {
  shipping: "Shipping",
  free_shipping_over: "Free shipping over",
  minimum_order: "Minimum order",
  tax: "Tax %",
  delivery: "Delivery time",
};

const hintsWhenMissing: Partial<Record<Term, string>> = {
  shipping: "Needed; 0 if it is free",
  delivery: "Needed, such as 3 days or 2-4 business days",
};

function SupplierTerms({ supplier, currency }: { supplier: Supplier; currency: string }) {
  const now = draft.useValue();
  const { answers } = now;
  const errors = useErrors();
  const isDefault = supplier.name === everySupplier;
  const title = isDefault ? "Every supplier that does not say" : supplier.name;
  const fees = feeCurrency(supplier, currency);
  const typed = (term: Term) => termValue(term, answers[termField(supplier.name, term)] ?? "", fees);
  const usual = (term: Term) => termValue(term, answers[termField(everySupplier, term)] ?? "", currency);
  const missing: Term[] = missingTerms(now, supplier).filter((term) => !usual(term));
  const asked = isAsked(now, supplier);
  const cartField = termField(supplier.name, "cart");
  const hint = (term: Term) => {
    const said = supplier.terms[term];
    // A catalog's delivery is its first offer's, and others may have their own.
    if (said && term === "delivery")
      return typed(term) ? "In place of the catalog's, for every offer" : `The catalog's first offer says ${said}`;
    if (said) return typed(term) ? `In place of the catalog's ${said}` : `The catalog says ${said}`;
    if (typed(term)) return fees !== currency && typed(term).endsWith(fees) && `In ${fees}`;
    return usual(term) ? `${usual(term)}, as for every supplier` : missing.includes(term) && hintsWhenMissing[term];
  };
  const stated = terms.flatMap((term) => {
    const value = typed(term) || (term !== "delivery" && supplier.terms[term]);
    return value ? [`${labels[term].replace(" %", "").toLowerCase()} ${value}`] : [];
  });
  const rows = rowsOf(now, supplier.name);
  const listed = termLists.flatMap((own) => {
    const given = rows.filter((row) => row.list === own && isFilled(row)).length;
    return given > 0 ? [count(given, entryNames[own])] : supplier.terms[own] ? [`${entryNames[own]}s`] : [];
  });
  return (
    <li>
      <Disclosure
        summary={
          <>
            {title} <span className="hint">{listAll([...(asked ? ["will be asked"] : []), ...stated, ...listed])}</span>
          </>
        }
        needed={
          missing.length > 0 ||
          rows.length > 0 ||
          Boolean(answers[cartField] || errors[cartField] || errors[termField(supplier.name, "quote")]) ||
          (asked && !supplier.ids_only) ||
          terms.some((term) => typed(term) || errors[termField(supplier.name, term)])
        }
      >
        <fieldset className="stack tight" aria-label={title}>
          <AskOrType supplier={supplier} />
          {asked && <p className="hint">What you type below counts only where the shop does not say.</p>}
          <div className="given-terms">
            {terms.map((term) => (
              <AnswerInput
                key={term}
                name={termField(supplier.name, term)}
                label={labels[term]}
                placeholder={term === "tax" || term === "delivery" ? undefined : fees}
                hint={hint(term)}
              />
            ))}
          </div>
          {(supplier.lacksAddress || answers[cartField] !== undefined) && (
            <AnswerInput
              name={cartField}
              label="The shop's address"
              inputMode="url"
              placeholder="https://"
              hint="With it, the checklist links to the shop's cart with the order in it"
            />
          )}
          {termLists.map((own) => (
            <ListedTerms
              key={own}
              supplier={supplier.name}
              list={own}
              currency={fees}
              inCatalog={supplier.terms[own]}
            />
          ))}
        </fieldset>
      </Disclosure>
    </li>
  );
}

/** Lets any supplier's terms be given, in place of its catalog's or where that has none. */
export function Terms({ sources: { suppliers, currency } }: { sources: Sources }) {
  const now = draft.useValue();
  const { answers } = now;
  const errors = useErrors();
  const [first, more] = useFirst(suppliers, 8);
  // A supplier past the first few is shown once it has a value or a problem, and then stays.
  const [singled, setSingled] = useState<string[]>([]);
  const fresh = suppliers
    .map(({ name }) => name)
    .filter((name) => !singled.includes(name))
    .filter(
      (name) =>
        rowsOf(now, name).length > 0 ||
        suppliers.some((one) => one.name === name && isAsked(now, one)) ||
        terms.some((term) => answers[termField(name, term)] || errors[termField(name, term)]),
    );
  if (fresh.length > 0) setSingled([...singled, ...fresh]);
  const shown = suppliers.filter((supplier) => first.includes(supplier) || singled.includes(supplier.name));
  return (
    <>
      <ul className="divided">
        {[...shown, anySupplier].map((supplier) => (
          <SupplierTerms key={supplier.name} supplier={supplier} currency={currency} />
        ))}
      </ul>
      {more}
    </>
  );
}
