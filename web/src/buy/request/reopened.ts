import type { Api } from "../../api/types";
import { type Choice, nameOf } from "../catalogs/stored";
import { addressParts, isTree, rateField, terms, termValue } from "./build";
import { type Draft, type Kept, type ListItem, listedItem, newDraft, termField } from "./draft";
import { mishaps } from "./mishaps";
import { readRows, termLists } from "./termRows";
import { ticksKey } from "./ticks";

/** Returns each value of a request with the keys that lead to it. A list is one value. */
function leavesOf(value: unknown, path: string[] = []): Kept[] {
  if (!isTree(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([key, below]) => leavesOf(below, [...path, key]));
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** Returns the switch that stands for a condition. One that names a supplier, an item or a size has none. */
function switchOf(condition: unknown): string | undefined {
  const kind = isTree(condition) && Object.keys(condition).length === 1 ? condition.kind : condition;
  return mishaps.find(([own]) => own === kind)?.[0];
}

/** A catalog as a request names it. */
type Named = Pick<Choice, "stored" | "url"> & Api["Settings"] & { columns?: unknown };

function choiceOf({ stored, url, columns: _, ...settings }: Named): Choice {
  return { stored, url, settings: Object.keys(settings).length > 0 ? settings : undefined };
}

const columnsOf = (named: Named): Kept[] =>
  named.columns ? [{ path: ["catalogs", nameOf(named), "columns"], value: named.columns }] : [];

/** The keys whose text goes into the draft as it is. */
const textKeys = { title: "title", timezone: "timezone", price_tolerance: "tolerance", valid_for: "validFor" } as const;

/** Puts a supplier's discount codes or shipping options into rows, and reports whether they have a place there. */
function fillRows(form: Draft, { path: [key, supplier = "", term], value }: Kept): boolean {
  const list = termLists.find((own) => key === "suppliers" && own === term);
  const rows = list && readRows(supplier, list, value, form.currency);
  if (rows) form.termRows = [...(form.termRows ?? []), ...rows];
  return rows !== undefined;
}

/** Puts one value into the form's control for it, and reports whether there is one. */
function fill(form: Draft, { path, value }: Kept): boolean {
  if (typeof value !== "string") return fillRows(form, { path, value });
  const [key = "", part = ""] = path;
  const term = terms.find((own) => own === path[2]);
  const field = path.join(".");
  const [day = "", time = ""] = value.split(" ");
  const textKey = Object.entries(textKeys).find(([own]) => own === field)?.[1];
  if (textKey) form[textKey] = value;
  else if (field === "deadline") Object.assign(form, { deadline: day, deadlineTime: time });
  else if (field === "order_at") Object.assign(form, { orderDay: day, orderTime: time });
  else if (field === "stress" && value !== "0") form.twoAtOnce = value === "2";
  else if (field === "times" || addressParts.some((own) => field === `destination.${own}`)) form.answers[field] = value;
  else if (field === "destination.country" && /^[a-z]{2}$/i.test(value)) form.country = value.toUpperCase();
  else if (key === "rates") {
    form.answers[rateField(part.toUpperCase(), form.currency)] = value;
    form.ratesAsked.push(part.toUpperCase());
  } else if (key === "suppliers" && term) {
    // A request's bare fee is in the budget's currency, and the form's is in the supplier's.
    form.answers[termField(part, term)] = termValue(term, value, form.currency);
  } else if (key === "suppliers" && (path[2] === "quote" || path[2] === "cart")) {
    form.answers[termField(part, path[2])] = value;
  } else return false;
  return true;
}

/** Fills a form with a run's request. Whatever has no control is kept, so that nothing is dropped in silence. */
export function reopenedDraft(run: string, { request, notes }: Api["Reopened"]): Draft {
  const { items, catalogs, budget, extra_units, conditions = ["lost_reply"], ...rest } = request;
  const listed = items as ListItem[];
  const named = (catalogs ?? []) as Named[];
  const [amount = "", currency = ""] = String(budget).split(" ");
  const asked = listOf(conditions);
  const form: Draft = {
    ...newDraft(),
    items: listed.map((item) => ({ ...listedItem(item), reopened: true })),
    ticks: Object.fromEntries(
      listed.flatMap(({ item, offers }) => (offers ? [[ticksKey(item), { offers, declined: [] }]] : [])),
    ),
    catalogs: named.map(choiceOf),
    budget: amount,
    currency,
    noExtraUnits: String(extra_units) === "false",
    survive: [...new Set(asked.flatMap((condition) => switchOf(condition) ?? []))],
    kept: asked.filter((condition) => !switchOf(condition)).map((value) => ({ path: ["conditions"], value })),
    earlier: { run, notes },
    untouched: true,
  };
  form.kept.push(...named.flatMap(columnsOf));
  for (const leaf of leavesOf(rest)) if (!fill(form, leaf)) form.kept.push(leaf);
  return form;
}
