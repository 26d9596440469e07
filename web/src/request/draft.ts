import { type Choice, nameOf } from "../api/catalogs";
import type { Api } from "../api/types";
import { randomToken } from "../lib/random";
import { createTabStore } from "../lib/store";
import { localZone } from "../lib/time";

export interface DraftItem {
  id: string;
  name: string;
  quantity: string;
  /** The keys of the offers that were ticked. */
  anyOf: string[];
  description?: string;
  references?: string[];
  /** The file or pasted list that it came from, if it was not typed. */
  source?: string;
}

/** A request as it is being typed. Every value stays text, for the server to read. */
export interface Draft {
  catalogs: Choice[];
  /** Answers that a catalog lacks, by the field that they fill: "suppliers.B.shipping", "rates.EUR". */
  answers: Record<string, string>;
  items: DraftItem[];
  title: string;
  budget: string;
  /** Empty to follow the catalogs. */
  currency: string;
  deadline: string;
  timezone: string;
  country: string;
  postalCode: string;
  /** The kinds of disruption that a plan must survive. */
  survive: string[];
  twoAtOnce: boolean;
  tolerance: string;
  validFor: string;
  /** Leaves the model out, where there is one. */
  noModel?: boolean;
  /** The run that this draft last started. */
  run?: string;
}

export const newItem = (name = "", quantity = "1", anyOf: string[] = []): DraftItem => ({
  id: randomToken(),
  name,
  quantity,
  anyOf,
});

export const newDraft = (): Draft => ({
  catalogs: [],
  answers: {},
  items: [newItem()],
  title: "",
  budget: "",
  currency: "",
  deadline: "",
  timezone: localZone(),
  country: "",
  postalCode: "",
  survive: ["lost_reply"],
  twoAtOnce: false,
  tolerance: "",
  validFor: "",
});

export const draft = createTabStore("rehearsal.draft/1", newDraft());

export const edit = (change: Partial<Draft>) => draft.set({ ...draft.get(), ...change });

export const answer = (field: string, value: string) => edit({ answers: { ...draft.get().answers, [field]: value } });

export const isBlank = (item: DraftItem) => item.name.trim() === "" && item.anyOf.length === 0;

export function addItems(items: Api["Item"][]) {
  const added = items.map(({ item, quantity, any_of }) => newItem(item, String(quantity), any_of));
  if (added.length > 0) edit({ items: [...draft.get().items.filter((item) => !isBlank(item)), ...added] });
}

/** An item as a list gives it. */
export type ListItem = Api["Item"] & Pick<DraftItem, "description" | "references">;

/** Puts a list's items in the request, in place of those that came from the same source before. */
export function setList(source: string, items: ListItem[]) {
  const listed = items.map(({ item, quantity, any_of, description, references }) => ({
    ...newItem(item, String(quantity), any_of),
    description,
    references,
    source,
  }));
  const all = [...draft.get().items.filter((item) => item.source !== source && !isBlank(item)), ...listed];
  edit({ items: all.length > 0 ? all : [newItem()] });
}

/** Takes the items that came from a list out of the request. */
export const dropList = (source: string) => setList(source, []);

/** Follows a stored catalog to its new name. */
export function renameCatalog(from: string, to: string) {
  const { catalogs, items } = draft.get();
  edit({
    catalogs: catalogs.map((choice) => (choice.stored === from ? { ...choice, stored: to } : choice)),
    items: items.map((item) => (item.source === from ? { ...item, source: to } : item)),
  });
}

/** Adds a catalog to the request, or replaces its settings there. */
export function chooseCatalog(choice: Choice) {
  const { catalogs } = draft.get();
  const at = catalogs.findIndex((other) => nameOf(other) === nameOf(choice));
  edit({ catalogs: at < 0 ? [...catalogs, choice] : catalogs.with(at, choice) });
}

export const dropCatalog = (choice: Choice) =>
  edit({ catalogs: draft.get().catalogs.filter((other) => nameOf(other) !== nameOf(choice)) });
