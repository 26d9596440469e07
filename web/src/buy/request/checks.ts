import { serverNow } from "../../api/clock";
import { foreignCurrency, taxWarning } from "../../lib/money";
import { wallNow } from "../../lib/time";
import { anySupplier, feeCurrency, rateField, terms, wantedItems } from "./build";
import { type Draft, everySupplier, isMultiplied, termField } from "./draft";
import type { Errors } from "./marks";
import type { Sources, Supplier } from "./sources";
import { columnsOf, isFilled, rowField, rowMistakes, rowsOf, termLists } from "./termRows";
import { type Matched, ticksAmong, ticksOf } from "./ticks";

export const nothingTicked = "Nothing is ticked for this. Tick an offer, search for one, or remove the item.";
export const noBudget = "Give the most that you would pay.";
export const noDeadline = "Choose the day by which you need it.";
export const noRate = "Give a rate, so that prices can be compared.";

/** Says what is wrong with the deadline, while it is being chosen. Times are compared on the clocks of the request's zone. */
export function deadlineFault({ deadline, deadlineTime, orderDay, orderTime, timezone }: Draft): string | undefined {
  // A year is typed a digit at a time, and is not judged until it has four.
  if (deadline < "1000") return undefined;
  const due = `${deadline} ${deadlineTime || "24:00"}`;
  if (orderDay) {
    return due <= `${orderDay} ${orderTime || "00:00"}`
      ? "That is not after the order time. Choose a later one."
      : undefined;
  }
  return due <= wallNow(serverNow(), timezone) ? "That has passed. Choose a later day or time." : undefined;
}

/** Warns of a fee with the symbol of a currency that is neither its supplier's nor the budget's. A code is trusted. */
function feeWarning(typed: string, { name, currencies }: Supplier, budgetCurrency: string): string | undefined {
  const [other, ...rest] = [...currencies, budgetCurrency].map((code) => foreignCurrency(typed, code));
  if (!other || !rest.every(Boolean) || typed.toUpperCase().includes(other)) return undefined;
  return `This looks like ${other}, which ${name}'s prices are not in. Remove the sign, or write ${other} in its place.`;
}

function checkTerms({ answers }: Draft, { suppliers, currency }: Sources): Errors {
  const errors: Errors = {};
  for (const name of [...suppliers.map((supplier) => supplier.name), everySupplier]) {
    const supplier = suppliers.find((one) => one.name === name);
    for (const term of terms.filter((one) => one !== "delivery")) {
      const typed = answers[termField(name, term)] ?? "";
      const doubt = term === "tax" ? taxWarning(typed) : supplier && feeWarning(typed, supplier, currency);
      if (doubt) errors[termField(name, term)] = doubt;
    }
  }
  return errors;
}

function checkTermRows(draft: Draft, { suppliers, currency }: Sources): Errors {
  const errors: Errors = {};
  for (const supplier of [...suppliers, anySupplier]) {
    for (const list of termLists) {
      const rows = rowsOf(draft, supplier.name, list).filter(isFilled);
      for (const [i, row] of rows.entries()) {
        const mistakes = rowMistakes(row, rows.slice(0, i), feeCurrency(supplier, currency));
        for (const column of columnsOf[list]) {
          const isAmount = !["code", "name", "delivery"].includes(column) && supplier !== anySupplier;
          const mistake = mistakes[column] ?? (isAmount && feeWarning(row.values[column] ?? "", supplier, currency));
          if (mistake) errors[rowField(row, column)] = mistake;
        }
      }
    }
  }
  return errors;
}

/** Finds the mistakes that the server cannot see, where a run would otherwise differ from what the form shows. */
export function checkDraft(draft: Draft, sources: Sources): Errors {
  const { currency, known } = sources;
  const errors = { ...checkTerms(draft, sources), ...checkTermRows(draft, sources) };
  for (const { id, name } of wantedItems(draft)) {
    if (ticksAmong(ticksOf(draft, name), known)?.offers.length === 0) errors[`${id}.item`] = nothingTicked;
  }
  for (const { id, name, quantity, listed } of draft.items) {
    const wasMeant = listed !== undefined || !["", "1"].includes(quantity.trim());
    if (wasMeant && !name.trim()) errors[`${id}.item`] = "Name this item, or remove it.";
  }
  if (draft.pasted.trim() && draft.pasted !== draft.pastedRead) {
    errors.pasted = "Not all of this is among the items. Mend any skipped line and press “Use this list”, or clear it.";
  }
  const adjusted = draft.items.find((item) => item.adjusted);
  if (adjusted && isMultiplied(draft)) {
    errors.times = `This would multiply the spares and what is at hand in ${adjusted.source} too. Clear it, and change the quantities.`;
  }
  const other = foreignCurrency(draft.budget, currency);
  if (other) errors.budget = `This looks like ${other}, but ${currency} is chosen. Change the amount or the currency.`;
  if (draft.orderTime && !draft.orderDay) errors.order_at = "Choose the day too, or clear the time to order now.";
  return errors;
}

/** What the form shows of the offers: where each item stands, and the currencies that need a rate. */
export interface Shown {
  matched: Matched[];
  rated: string[];
}

/** Predicts what the server would refuse. It checks a request in stages, so this lets everything be fixed in one go. */
export function predictErrors(draft: Draft, { currency }: Sources, { matched, rated }: Shown): Errors {
  const errors: Errors = {};
  for (const { item, ticked } of matched) {
    if (ticked.length === 0 && !item.optional) errors[`${item.id}.item`] = nothingTicked;
  }
  for (const field of rated.map((code) => rateField(code, currency))) {
    if (!draft.answers[field]?.trim()) errors[field] = noRate;
  }
  if (!draft.budget.trim()) errors.budget = noBudget;
  const deadline = draft.deadline ? deadlineFault(draft) : noDeadline;
  return deadline ? { ...errors, deadline } : errors;
}

/** A run would leave out an optional item with nothing ticked as not sold, although a likely offer awaits its tick. */
export function checkOptional({ matched }: Shown): Errors {
  const waiting = matched.filter(({ item, ticked, suggested }) => item.optional && !ticked[0] && suggested[0]);
  return Object.fromEntries(waiting.map(({ item }) => [`${item.id}.item`, nothingTicked]));
}

/** A browser gives a half-typed date or time as an empty one, which would count as none. */
export function checkHalfTyped(form: HTMLFormElement): Errors {
  const halfTyped = [...form.querySelectorAll("input")].filter(({ validity }) => validity.badInput);
  return Object.fromEntries(halfTyped.map(({ name, type }) => [name, `Finish this ${type}, or clear it.`]));
}
