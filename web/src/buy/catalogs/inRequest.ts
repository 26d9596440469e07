// Adds stored files to the request: a catalog by its name, and a shopping list as its items.
import { cache } from "../../api/cache";
import type { Api } from "../../api/types";
import { createTabStore } from "../../lib/store";
import {
  chooseCatalog,
  type Draft,
  draft,
  dropCatalog,
  dropList,
  edit,
  isBlank,
  newItem,
  renameCatalog,
  setList,
} from "../request/draft";
import { latestRevision, viewQuery } from "./stored";

export interface ChosenList {
  name: string;
  /** How many items it gave. */
  items: number;
  /** The lines that gave no item, and that the person has neither mended nor left out. */
  faulty: Api["SkippedLine"][];
  /** Whether it has a column that is not understood. */
  inQuestion: boolean;
}

const lists = createTabStore<ChosenList[]>("rehearsal.lists/1", []);

/** A list is no longer chosen once its items are gone, as when another request is opened in the form. */
const stillChosen = (all: ChosenList[], { items }: Draft) =>
  all.filter((list) => list.items === 0 || items.some(({ source }) => source === list.name));

export const chosenLists = () => stillChosen(lists.get(), draft.get());

export const useChosenLists = () => stillChosen(lists.useValue(), draft.useValue());

const changeList = (name: string, change: (list: ChosenList) => ChosenList) =>
  lists.set(lists.get().map((list) => (list.name === name ? change(list) : list)));

export function leaveListOut(name: string) {
  if (!lists.get().some((list) => list.name === name)) return;
  lists.set(lists.get().filter((list) => list.name !== name));
  dropList(name);
}

/** Adds a stored file to the request, in place of what it gave before. */
export async function addToRequest(name: string) {
  await followFormerNames(name);
  const { list } = await cache.fetchQuery(viewQuery({ stored: name }, draft.get().country));
  if (!list) {
    leaveListOut(name);
    return chooseCatalog(draft.get().catalogs.find(({ stored }) => stored === name) ?? { stored: name });
  }
  dropCatalog({ stored: name });
  setList(name, list);
  const faulty = list.skipped.filter((line) => line.faulty);
  const chosen = { name, items: list.items.length, faulty, inQuestion: list.questions.length > 0 };
  lists.set([...lists.get().filter((other) => other.name !== name), chosen]);
}

/** Brings the request up to date with a stored file that has changed, if it uses that file. */
export async function followChange(name: string) {
  await followFormerNames(name);
  const inUse = [...draft.get().catalogs.map(({ stored }) => stored), ...chosenLists().map((list) => list.name)];
  if (inUse.includes(name)) await addToRequest(name);
}

/** Applies an answer about one table's columns to the other lists with the same headings too. */
export async function followLayout(name: string) {
  await followChange(name);
  for (const list of chosenLists()) if (list.inQuestion && list.name !== name) await addToRequest(list.name);
}

export function followRename(from: string, to: string) {
  changeList(from, (list) => ({ ...list, name: to }));
  renameCatalog(from, to);
}

/** A reopened request, or one in another tab, may still have a catalog under an earlier name, and must not get it twice. */
async function followFormerNames(name: string) {
  const { name: present, former_names = [] } = await latestRevision(name);
  if (name === present) for (const former of former_names) followRename(former, name);
}

const forgetLines = (name: string, lines: Api["SkippedLine"][]) =>
  changeList(name, (list) => ({ ...list, faulty: list.faulty.filter((line) => !lines.includes(line)) }));

/** Goes on without some of a list's faulty lines. The report names them among what was left out. */
export function leaveLinesOut(name: string, lines: Api["SkippedLine"][]) {
  const left = lines.map(({ text }) => ({ source: name, name: text.slice(0, 100).toWellFormed() }));
  edit({ leftOut: [...(draft.get().leftOut ?? []), ...left] });
  forgetLines(name, lines);
}

/** Puts an item in the request in place of a list's faulty line. */
export function mendLine(name: string, line: Api["SkippedLine"], item: string, quantity: string) {
  const items = draft.get().items.filter((other) => !isBlank(other));
  edit({ items: [...items, { ...newItem(item, quantity), source: name }] });
  changeList(name, (list) => ({ ...list, items: list.items + 1 }));
  forgetLines(name, [line]);
}
