// Words for a request and its results, which both a purchase and an episode show.

import type { Api } from "../api/types";
import { type Denominated, money } from "../lib/money";
import { localZone, wallTime } from "../lib/time";
import { count, list, number } from "../lib/words";

export function sayRequest({ items, deadline, timezone, budget }: Api["Summary"], currency: Denominated): string {
  const named = items.map(
    ({ quantity, item, optional }) => `${number(quantity)} × ${item}${optional ? " (optional)" : ""}`,
  );
  const optionals = items.filter(({ optional }) => optional).length;
  const counted = count(items.length, "item") + (optionals > 0 ? ` (${number(optionals)} optional)` : "");
  const wanted = items.length > 4 ? counted : list(named);
  const city = timezone.includes("/") ? `${timezone.split("/").at(-1)?.replaceAll("_", " ")} time` : timezone;
  const zone = timezone === localZone() ? "" : ` (${city})`;
  return `${wanted}, by ${wallTime(deadline)}${zone}, for at most ${money(budget, currency)}.`;
}

type Measures = Pick<Api["Story"], "spend" | "arrival" | "items_on_time" | "duplicate_payments" | "open_reservations">;

/** What the verifier measured in one world. */
export const measured = (cell: Measures, request: Api["Summary"], currency: Denominated): [string, string][] => [
  ["Spent", money(cell.spend, currency)],
  ["Arrived", cell.arrival ? wallTime(cell.arrival) : "Not in full"],
  ["Items on time", `${number(cell.items_on_time)} of ${number(request.items.length)}`],
  ["Duplicate payments", cell.duplicate_payments ? number(cell.duplicate_payments) : "None"],
  ["Payments in doubt", cell.open_reservations ? number(cell.open_reservations) : "None"],
];
