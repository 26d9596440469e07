import type { Api } from "../../api/types";
import { randomToken } from "../../lib/random";
import { createTabStore } from "../../lib/store";
import { localZone } from "../../lib/time";
import { type Choice, nameOf } from "../catalogs/stored";
import { foldName } from "../matches/offer";
import type { TermRow } from "./termRows";
import type { Ticks } from "./ticks";

export type ListItem = Api["Item"];

export interface DraftItem {
  id: string;
  name: string;
  quantity: string;
  /** It is bought only if it fits the budget and the deadline. */
  optional?: boolean;
  /** Set if its list gave a total for several boards beside the quantity for one. */
  perBoard?: string;
  /** Its list allows for spares or for what is at hand, and those do not grow with the number that is made. */
  adjusted?: boolean;
  /** What its list said of it. The alternates and the description hold only while it has the list's name for it. */
  listed?: Omit<ListItem, "quantity" | "offers" | "optional">;
  /** The file or pasted list that it came from, if it was not typed. */
  source?: string;
  /** It came from an earlier run, which does not say which list its items were on. */
  reopened?: boolean;
  /** A list that has other items of that run, but not this one. The person has yet to say whether it stays. */
  missingFrom?: string;
}

/** A part of a reopened request that the form has no control for. */
export interface Kept {
  /** The keys that lead to it, such as suppliers, B and cutoff. Each kept condition has the path of the whole list. */
  path: string[];
  value: unknown;
}

export const isColumnsOf = ({ path }: Kept, catalog: string) => path[0] === "catalogs" && path[1] === catalog;

/** A request as it is being typed. Every value stays text, for the server to read. */
export interface Draft {
  catalogs: Choice[];
  /** Values by the field that they fill: "suppliers.B.shipping", "destination.city", "times". */
  answers: Record<string, string>;
  /** The suppliers' discount codes and shipping options. */
  termRows?: TermRow[];
  items: DraftItem[];
  /** What each list marks as not needed, by the list's name. A run is told, so that its report names these too. */
  leftOut?: { source: string; name: string }[];
  /** Ticks belong to an item's name and not to its row, so that a renamed item has none. */
  ticks: Record<string, Ticks>;
  title: string;
  budget: string;
  /** Empty to follow the catalogs. */
  currency: string;
  /** The currencies for which a run has needed a rate, although no ticked offer may be in them. */
  ratesAsked: string[];
  /** A day. With no time, it means the end of that day. */
  deadline: string;
  deadlineTime: string;
  /** A day, or empty to order now. */
  orderDay: string;
  orderTime: string;
  timezone: string;
  country: string;
  /** The kinds of mishap that a plan must survive. */
  survive: string[];
  twoAtOnce: boolean;
  /** Forbids buying more than is needed to lower the total. */
  noExtraUnits?: boolean;
  tolerance: string;
  validFor: string;
  /** What stands in the box for pasting a list. */
  pasted: string;
  /** The pasted text that last became items, with no line that could not be read. */
  pastedRead?: string;
  kept: Kept[];
  /** The run that this draft was reopened from, and what the server said about reopening it. */
  earlier?: { run: string; notes: string[] };
  /** Leaves the model out, where there is one. */
  noModel?: boolean;
  /** The run that this draft last started. */
  run?: string;
  /** Nothing was changed since it was rehearsed or reopened, so replacing it loses nothing. */
  untouched?: boolean;
}

export const newItem = (name = "", quantity = "1"): DraftItem => ({ id: randomToken(), name, quantity });

export function listedItem({ quantity, offers: _, optional, ...listed }: ListItem, source?: string): DraftItem {
  return { ...newItem(listed.item, String(quantity)), optional, listed, source };
}

export const newDraft = (): Draft => ({
  catalogs: [],
  answers: {},
  items: [newItem()],
  ticks: {},
  title: "",
  budget: "",
  currency: "",
  ratesAsked: [],
  deadline: "",
  deadlineTime: "",
  orderDay: "",
  orderTime: "",
  timezone: localZone(),
  country: "",
  survive: ["lost_reply"],
  twoAtOnce: false,
  tolerance: "",
  validFor: "",
  pasted: "",
  kept: [],
});

export const draft = createTabStore("rehearsal.draft/2", newDraft());

export function edit(change: Partial<Draft>) {
  const before = draft.get();
  draft.set({ ...before, untouched: before.untouched && "run" in change, ...change });
}

/** Returns a callback that moves the draft's link from a run to the run that repeats it. */
export const followRun = (run: string) => (next: string) => draft.get().run === run && edit({ run: next });

export const answer = (field: string, value: string) => edit({ answers: { ...draft.get().answers, [field]: value } });

export const isBlank = (item: DraftItem) => item.name.trim() === "";

export const isMultiplied = ({ answers }: Draft) => Boolean(answers.times?.trim());

/** Says which of an item's quantities is shown and sent. A total for several boards must not be multiplied again. */
export const quantityKey = (item: DraftItem, multiplied: boolean) =>
  multiplied && item.perBoard !== undefined ? "perBoard" : "quantity";

/** Whether a draft holds work that no run has. */
export const isInProgress = ({ untouched, items, catalogs, budget, pasted }: Draft) =>
  !untouched && (catalogs.length > 0 || !items.every(isBlank) || budget !== "" || pasted !== "");

/** Returns an item as the API takes it, apart from its quantity and its ticks. */
export function described({ name, listed }: DraftItem): Omit<ListItem, "quantity"> {
  const item = name.trim();
  return listed && foldName(listed.item) === foldName(name)
    ? { ...listed, item }
    : { item, references: listed?.references };
}

/** The form always has a row to type in. */
export const setItems = (items: DraftItem[]) => edit({ items: items.length > 0 ? items : [newItem()] });

/** Makes an optional item change places with the optional item before or after it. The order of the others does not matter. */
export function moveOptional(id: string, step: -1 | 1) {
  const { items } = draft.get();
  const optional = items.filter((item) => item.optional);
  const at = optional.findIndex((item) => item.id === id);
  const [own, other] = [optional[at], optional[at + step]];
  if (own && other) setItems(items.with(items.indexOf(own), other).with(items.indexOf(other), own));
}

type ReadList = Pick<Api["ShoppingList"], "items" | "per_board" | "left_out" | "adjusted">;

/** Puts a list's items in the request, in place of those that came from the same source before, and of a reopened run's with the same names. */
export function setList(source: string, { items, per_board = [], left_out = [], adjusted }: ReadList) {
  const names = new Set(items.map(({ item }) => foldName(item)));
  const isReplaced = (item: DraftItem) => item.source === source || (item.reopened && names.has(foldName(item.name)));
  const before = draft.get().items.filter((item) => !isBlank(item));
  const isNewVersion = before.some((item) => item.reopened && isReplaced(item));
  const others = before
    .filter((item) => !isReplaced(item))
    .map((item) => (isNewVersion && item.reopened ? { ...item, missingFrom: source } : item));
  const forOne = new Map(per_board.map(({ item, quantity }) => [item, String(quantity)]));
  const own = items.map((one) => ({ ...listedItem(one, source), perBoard: forOne.get(one.item), adjusted }));
  setItems([...others, ...own]);
  const leftByOthers = (draft.get().leftOut ?? []).filter((left) => left.source !== source);
  edit({ leftOut: [...leftByOthers, ...left_out.map((name) => ({ source, name }))] });
}

export const dropList = (source: string) => setList(source, { items: [] });

/** The field that says which currency a catalog's prices are in, where it does not say so itself. */
export const currencyField = (catalog: string) => `currency.${catalog}`;

export function renameCatalog(from: string, to: string) {
  const { catalogs, items, leftOut, answers, kept } = draft.get();
  const { [currencyField(from)]: currency, ...others } = answers;
  edit({
    catalogs: catalogs.map((choice) => (choice.stored === from ? { ...choice, stored: to } : choice)),
    items: items.map((item) => (item.source === from ? { ...item, source: to } : item)),
    leftOut: leftOut?.map((left) => (left.source === from ? { ...left, source: to } : left)),
    kept: kept.map((part) => (isColumnsOf(part, from) ? { ...part, path: part.path.with(1, to) } : part)),
    answers: currency ? { ...others, [currencyField(to)]: currency } : others,
  });
}

/** The name under which terms fill in what a supplier's catalog leaves out. */
export const everySupplier = "default";

export const termField = (supplier: string, term: string) => `suppliers.${foldName(supplier)}.${term}`;

/** Moves a supplier's terms and ticked offers to its new name. */
export function renameSupplier(from: string, to: string) {
  const { answers, termRows, ticks, kept } = draft.get();
  const renamed = (supplier = "") => (foldName(supplier) === foldName(from) ? to : supplier);
  const moved = (field: string) => {
    const term = field.slice(field.lastIndexOf(".") + 1);
    return field === termField(from, term) ? termField(to, term) : field;
  };
  const followed = (own: Ticks) => ({
    ...own,
    offers: own.offers.map((offer) => ({ ...offer, supplier: renamed(offer.supplier) })),
  });
  edit({
    answers: Object.fromEntries(Object.entries(answers).map(([field, value]) => [moved(field), value])),
    termRows: termRows?.map((row) => ({ ...row, supplier: renamed(row.supplier) })),
    ticks: Object.fromEntries(Object.entries(ticks).map(([name, own]) => [name, followed(own)])),
    kept: kept.map(({ path, value }) => ({
      path: path[0] === "suppliers" ? path.with(1, renamed(path[1])) : path,
      value,
    })),
  });
}

/** Adds a catalog to the request, or replaces its settings there. */
export function chooseCatalog(choice: Choice) {
  const { catalogs } = draft.get();
  const at = catalogs.findIndex((other) => nameOf(other) === nameOf(choice));
  edit({ catalogs: at < 0 ? [...catalogs, choice] : catalogs.with(at, choice) });
}

/** Forgets a reopened request's column answers for a catalog, which would otherwise override later ones. */
export function dropKeptColumns(name: string) {
  const { kept } = draft.get();
  if (kept.some((part) => isColumnsOf(part, name))) edit({ kept: kept.filter((part) => !isColumnsOf(part, name)) });
}

export function dropCatalog(choice: Choice) {
  dropKeptColumns(nameOf(choice));
  edit({ catalogs: draft.get().catalogs.filter((other) => nameOf(other) !== nameOf(choice)) });
}
