import { Radios } from "../../ui/Radios";
import { answer, draft, termField } from "./draft";
import { unmark, useErrors } from "./marks";
import { quotingOf } from "./quoting";
import type { Supplier } from "./sources";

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
