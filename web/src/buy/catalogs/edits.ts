// An edit of a stored catalog lasts in its tab until it is saved or discarded.
import { queryOptions } from "@tanstack/react-query";
import type { Api } from "../../api/types";
import { createTabStore } from "../../lib/store";
import { draft } from "../request/draft";
import { followChange } from "./inRequest";
import { checkedFile } from "./mistakes";
import { catalogFile, latestRevision, nextOf, storeCatalog } from "./stored";
import { readTyped, type Shop, writeTyped } from "./typed";

/** Typed offers are edited in their form, and any other catalog as text. */
export type Content = Shop[] | string;

export interface Edit {
  name: string;
  /** The revision that was opened. */
  base: Pick<Api["Revision"], "revision" | "hash">;
  /** That revision's content, as textOf gives it. */
  original: string;
  content: Content;
}

export const contentOf = (text: string): Content => readTyped(text) ?? text;

export const textOf = (content: Content) => (typeof content === "string" ? content : writeTyped(content));

export function beginEdit({ name, revision, hash }: Api["Revision"], text: string): Edit {
  const content = contentOf(text);
  return { name, base: { revision, hash }, original: textOf(content), content };
}

export const isChanged = ({ original, content }: Edit) => textOf(content) !== original;

const edits = createTabStore<Edit[]>("rehearsal.edits/1", []);

export const useEdits = edits.useValue;

export const discardEdit = (name: string) => edits.set(edits.get().filter((edit) => edit.name !== name));

export const keepEdit = (edit: Edit) => edits.set([...edits.get().filter(({ name }) => name !== edit.name), edit]);

export const renameEdit = (from: string, to: string) =>
  edits.set(edits.get().map((edit) => (edit.name === from ? { ...edit, name: to } : edit)));

const mostEditableBytes = 200_000;

/** A revision's text, or null if a text box would garble it or be slow with it. */
export const textQuery = ({ name, revision, size, hash }: Api["Revision"]) =>
  queryOptions({
    queryKey: ["catalog-text", hash],
    staleTime: Number.POSITIVE_INFINITY,
    queryFn: async () => {
      if (size > mostEditableBytes) return null;
      const text = await (await catalogFile(name, revision)).text();
      return text.includes("\uFFFD") || text.includes("\0") ? null : text;
    },
  });

async function fileOf({ name, content }: Edit): Promise<Blob> {
  if (typeof content === "string") return new Blob([content]);
  const { catalogs } = draft.get();
  const isChosen = catalogs.some(({ stored }) => stored === name);
  return checkedFile(content, isChosen ? catalogs.filter(({ stored }) => stored !== name) : []);
}

/** Stores a catalog's edit, if it has one. The server refuses if somebody has changed the file since it was opened. */
export async function saveEdit(name: string): Promise<Api["Revision"]> {
  const current = () => edits.get().find((one) => one.name === name);
  const latest = await latestRevision(name);
  const edit = current();
  if (!edit || !isChanged(edit)) {
    discardEdit(name);
    return latest;
  }
  // A later revision of the same file differs only in its settings, and those are kept.
  const base = latest.hash === edit.base.hash ? latest.revision : edit.base.revision;
  const stored = await storeCatalog({ ...nextOf(latest), base }, await fileOf(edit));
  // Whatever was typed in the meantime goes on as an edit of the new revision.
  const rest = { ...beginEdit(stored, textOf(edit.content)), content: (current() ?? edit).content };
  if (isChanged(rest)) keepEdit(rest);
  else discardEdit(name);
  await followChange(name);
  return stored;
}
