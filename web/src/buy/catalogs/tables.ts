import { useQuery } from "@tanstack/react-query";
import { refresh } from "../../api/cache";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { type Choice, refreshCatalogs, uploadCatalog } from "./stored";

export type TableKind = Api["TablePreview"]["kind"];

/** A table to look at: a stored catalog, a shop's address, or a file that is not stored yet. */
export type Table = Choice | { file: Blob; name: string; settings?: Api["Settings"] };

export type Said = Pick<Api["TableInput"], "kind" | "columns">;

/** Shows how a table would be read, and stores nothing. */
export async function previewTable(table: Table, said: Said = {}) {
  const source =
    "file" in table
      ? { upload: await uploadCatalog(table.name, table.file), name: table.name, settings: table.settings }
      : table;
  return call(api.POST("/api/tables/preview", { body: { ...source, ...said } }));
}

/** A layout changes how every table with its headings is read, wherever that table comes from. */
const refreshTables = () => Promise.all([refreshCatalogs(), refresh(["layouts"], ["shop"], ["preview"])]);

export async function rememberLayout({ kind, headings, answers }: Api["TablePreview"]) {
  await call(api.PUT("/api/layouts", { body: { kind, headings, columns: answers } }));
  await refreshTables();
}

export async function forgetLayout(id: string) {
  await call(api.DELETE("/api/layouts/{id}", { params: { path: { id } } }));
  await refreshTables();
}

export const useLayouts = () =>
  useQuery({ queryKey: ["layouts"], queryFn: () => call(api.GET("/api/layouts")), select: ({ items }) => items });
