// A supplier's discount codes and shipping options. A request has a list of each, and the form has a row for each entry.
import { randomToken } from "../../lib/random";
import { foldName } from "../matches/offer";
import { inCurrency, isBare, withUnit } from "./units";

export const termLists = ["discounts", "shipping_options"] as const;
export type TermList = (typeof termLists)[number];

/** The keys of each list's entries. The first one names the entry. */
export const columnsOf = {
  discounts: ["code", "off", "over"],
  shipping_options: ["name", "shipping", "delivery", "free_shipping_over"],
} as const;

export type Column = (typeof columnsOf)[TermList][number];
type Values = Partial<Record<Column, string>>;

/** The most entries that the server takes in one supplier's list. */
export const mostRows = 8;

export interface TermRow {
  id: string;
  supplier: string;
  list: TermList;
  values: Values;
}

export const newTermRow = (supplier: string, list: TermList, values: Values = {}): TermRow => ({
  id: randomToken(),
  supplier,
  list,
  values,
});

export const rowField = ({ id }: TermRow, column: Column) => `${id}.${column}`;

export const rowsOf = ({ termRows = [] }: { termRows?: TermRow[] }, supplier: string, list?: TermList) =>
  termRows.filter((row) => foldName(row.supplier) === foldName(supplier) && (!list || row.list === list));

/** Only rows with something in them are sent, so a problem's index counts these. */
export const isFilled = ({ values }: TermRow) => Object.values(values).some((value) => value.trim());

function withItsUnit(column: Column, typed: string, currency: string): string {
  if (column === "code" || column === "name" || typed.includes("%")) return typed.trim();
  return column === "delivery" ? withUnit(typed, " days") : inCurrency(typed, currency);
}

/** Writes a row as the entry that a request takes. Its bare amounts are in the given currency. */
export function entryOf({ list, values }: TermRow, currency: string): Values {
  const given = columnsOf[list].map((column) => [column, withItsUnit(column, values[column] ?? "", currency)]);
  return Object.fromEntries(given.filter(([, value]) => value));
}

/** Reads a request's list into rows, unless they would lose any of it. Its bare amounts are in the budget's currency. */
export function readRows(supplier: string, list: TermList, entries: unknown, currency: string): TermRow[] | undefined {
  const fits = (entry: unknown): entry is Values =>
    typeof entry === "object" &&
    entry !== null &&
    Object.entries(entry).every(([key, value]) => typeof value === "string" && columnsOf[list].some((c) => c === key));
  if (!Array.isArray(entries) || entries.length === 0 || !entries.every(fits)) return undefined;
  return entries.map((entry) => newTermRow(supplier, list, entryOf(newTermRow(supplier, list, entry), currency)));
}

const whenBlank: Values = {
  code: "Give the code, or remove this row.",
  off: "Give a percentage, such as 10%, or an amount.",
  name: "Name it, or remove this row.",
  shipping: "Give its fee, or 0 if it is free.",
  delivery: "Give its delivery time, such as 1 day.",
};

/** Says what is missing from a row or has two readings, by column. The rows above it are those of the same list. */
export function rowMistakes({ list, values }: TermRow, above: TermRow[], currency: string): Values {
  const mistakes: Values = {};
  for (const column of columnsOf[list]) if (!values[column]?.trim()) mistakes[column] = whenBlank[column];
  const [key] = columnsOf[list];
  const name = foldName(values[key] ?? "");
  if (name && above.some((other) => foldName(other.values[key] ?? "") === name)) {
    mistakes[key] = "This is already above. Change it, or remove this row.";
  }
  const off = values.off?.trim() ?? "";
  if (isBare(off)) mistakes.off = `That has two readings. Write ${off}% or ${off} ${currency}.`;
  return mistakes;
}
