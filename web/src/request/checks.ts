import { serverNow } from "../api/clock";
import { foreignCurrency } from "../lib/money";
import { wallNow } from "../lib/time";
import { wantedItems } from "./build";
import type { Draft } from "./draft";
import type { Errors } from "./marks";
import type { Sources } from "./sources";
import { ticksAmong, ticksOf } from "./ticks";

export const nothingTicked = "Nothing is ticked for this. Tick an offer, search for one, or remove the item.";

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

/** Finds what the server cannot, because the request would not show it: a run would go ahead on something else than the form says. */
export function checkDraft(draft: Draft, { currency, known }: Sources): Errors {
  const errors: Errors = {};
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
  const other = foreignCurrency(draft.budget, currency);
  if (other) errors.budget = `This looks like ${other}, but ${currency} is chosen. Change the amount or the currency.`;
  if (draft.orderTime && !draft.orderDay) errors.order_at = "Choose the day too, or clear the time to order now.";
  return errors;
}

/** A browser gives a half-typed date or time as an empty one, which would count as none. */
export function checkHalfTyped(form: HTMLFormElement): Errors {
  const halfTyped = [...form.querySelectorAll("input")].filter(({ validity }) => validity.badInput);
  return Object.fromEntries(halfTyped.map(({ name, type }) => [name, `Finish this ${type}, or clear it.`]));
}
