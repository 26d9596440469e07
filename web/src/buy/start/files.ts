// Stores dropped files. One that needs a decision waits here until the person has made it.

import { isRefusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { randomToken } from "../../lib/random";
import { createStore } from "../../lib/store";
import { addToRequest } from "../catalogs/inRequest";
import { allCatalogs, namePart, nextOf, storeCatalog, type Target } from "../catalogs/stored";
import { previewTable } from "../catalogs/tables";
import { freeName, hasFileName, hashOf } from "./names";

type State =
  | { is: "reading" }
  /** Catalogs are kept under the same name, and the file may be a new version of one. */
  | { is: "namesake"; namesakes: Api["Revision"][] }
  /** The target is set once it is known where the file belongs. */
  | { is: "unstored"; error: Error; target?: Target };

export interface Dropped {
  id: string;
  file: File;
  state: State;
}

const waiting = createStore<Dropped[]>([]);

export const waitingFiles = waiting.get;
export const useWaitingFiles = waiting.useValue;

export const leaveFileOut = ({ id }: Dropped) => waiting.set(waiting.get().filter((other) => other.id !== id));

const setState = ({ id }: Dropped, state: State) =>
  waiting.set(waiting.get().map((other) => (other.id === id ? { ...other, state } : other)));

/** Returns where a file belongs, or else the catalogs that the person has to choose among. */
async function place(file: File): Promise<Target | Api["Revision"][]> {
  const name = file.name.trim();
  const [kept, hash] = await Promise.all([allCatalogs(), hashOf(file)]);
  const namesakes = kept.filter((catalog) => hasFileName(catalog, name));
  // Two suppliers may have the same prices, but the same list is the same list under any name.
  const same = [...namesakes, ...kept.filter(({ items }) => items)].find((catalog) => catalog.hash === hash);
  if (same) return nextOf(same);
  const fresh = { name: freeName(name, kept), base: 0 };
  if (namesakes.length === 0) return fresh;
  const { kind } = await previewTable({ file, name });
  const ofKind = namesakes.filter(({ items }) => Boolean(items) === (kind === "list"));
  if (!ofKind[0]) return fresh;
  return kind === "list" ? nextOf(ofKind[0]) : ofKind;
}

async function take(dropped: Dropped, chosen?: Target): Promise<void> {
  let target = chosen;
  try {
    const placed = target ?? (await place(dropped.file));
    if (Array.isArray(placed)) return setState(dropped, { is: "namesake", namesakes: placed });
    target = placed;
    await addToRequest((await storeCatalog(target, dropped.file)).name);
    leaveFileOut(dropped);
  } catch (error) {
    // If another file got there first, this one has to look again for where it belongs.
    if (isRefusal(error, "catalog_changed")) {
      if (chosen) return take(dropped);
      target = undefined;
    }
    setState(dropped, { is: "unstored", error: error instanceof Error ? error : new Error(String(error)), target });
  }
}

let queue: Promise<void> = Promise.resolve();

/** Files are taken one at a time, so that each sees the names of those before it. */
export function takeFile(dropped: Dropped, target?: Target) {
  setState(dropped, { is: "reading" });
  queue = queue.then(() => take(dropped, target));
}

/** Resolves once every file so far has been stored, or is waiting for the person. */
export const filesRead = () => queue;

export function dropFiles(files: File[]) {
  // Only the very same file takes the place of one that waits. Another of that name may be another supplier's.
  const isRetried = ({ file, state }: Dropped) =>
    state.is !== "reading" &&
    files.some(
      ({ name, size, lastModified }) => name === file.name && size === file.size && lastModified === file.lastModified,
    );
  const added = files.map((file): Dropped => ({ id: randomToken(), file, state: { is: "reading" } }));
  waiting.set([...waiting.get().filter((dropped) => !isRetried(dropped)), ...added]);
  for (const dropped of added) takeFile(dropped);
}

export async function takeAsSupplier(dropped: Dropped, supplier: string) {
  const name = freeName(`${namePart(supplier)} - ${dropped.file.name.trim()}`, await allCatalogs());
  takeFile(dropped, { name, settings: { supplier }, base: 0 });
}
