import { queryOptions } from "@tanstack/react-query";
import { refresh, useItems } from "../../api/cache";
import { api, call } from "../../api/client";
import { runJob, upload } from "../../api/jobs";
import { Refusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { localZone } from "../../lib/time";

/** A stored catalog, or a shop's address. */
export type Choice = Api["CatalogChoice"];

export const nameOf = ({ stored, url }: Choice) => stored ?? url ?? "";

const ofCatalog = (name: string, revision?: number) => ({ params: { path: { name }, query: { revision } } });

/** A catalog as it was read, with its first few offers. */
export function viewQuery({ stored, url = "", settings }: Choice, country = "") {
  const query = { country, timezone: localZone(), limit: 5 };
  return queryOptions({
    queryKey: stored ? ["catalogs", "view", stored, country] : ["shop", url, settings, country],
    queryFn: () =>
      stored
        ? call(api.GET("/api/catalogs/{name}/offers", { params: { path: { name: stored }, query } }))
        : runJob({ fetch: { url, settings, ...query } }, "fetched"),
    staleTime: stored ? 10_000 : Number.POSITIVE_INFINITY,
  });
}

export const useCatalogs = () =>
  useItems(["catalogs", "list"], (after) => call(api.GET("/api/catalogs", { params: { query: { after } } })));

export async function allCatalogs(after = ""): Promise<Api["Revision"][]> {
  const { items, next } = await call(api.GET("/api/catalogs", { params: { query: { after, limit: 200 } } }));
  return next ? [...items, ...(await allCatalogs(next))] : items;
}

/** Returns the default supplier of a stored catalog's rows: the one in its settings, or else its first name. */
export const defaultSupplierOf = ({ name, former_names = [], settings }: Api["Revision"]) =>
  settings.supplier || (former_names[0] ?? name).replace(/\.[^.]*$/, "");

export const latestRevision = (name: string) => call(api.GET("/api/catalogs/{name}", ofCatalog(name)));

export const latestQuery = (name: string) =>
  queryOptions({ queryKey: ["catalogs", "latest", name], queryFn: () => latestRevision(name) });

export const catalogFile = (name: string, revision?: number) =>
  call(api.GET("/api/catalogs/{name}/file", { ...ofCatalog(name, revision), parseAs: "blob" }));

export interface Target {
  name: string;
  settings?: Api["Settings"];
  /** The revision that it replaces, or 0 for none. The server refuses if there is a later one. */
  base?: number;
}

export const nextOf = ({ name, settings, revision }: Api["Revision"]): Target => ({ name, settings, base: revision });

export const refreshCatalogs = () => refresh(["catalogs"], ["changes"]);

export async function storeCatalog(target: Target, file: Blob) {
  try {
    return await runJob({ catalog: { ...target, upload: await uploadCatalog(target.name, file) } }, "catalog");
  } finally {
    await refreshCatalogs(); // A refusal may mean that somebody else has stored a revision.
  }
}

const uploads = new WeakMap<Blob, string>();

/** Sends a file once, however often it is previewed and stored, and returns the upload's id. */
export async function uploadCatalog(name: string, file: Blob): Promise<string> {
  if (file.size > 64 << 20) {
    const remedy = "Split it, or leave out the products that are not needed.";
    throw new Refusal({ code: "limit_exceeded", message: `${name} is larger than 64 MiB.`, remedy });
  }
  const id = uploads.get(file) ?? (await upload(file));
  uploads.set(file, id);
  return id;
}

/** Stores a catalog's file again with changed settings, so that every later request has them. */
export async function saveSettings(name: string, settings: Api["Settings"]) {
  const latest = await latestRevision(name);
  const target = { ...nextOf(latest), settings: { ...latest.settings, ...settings } };
  return storeCatalog(target, await catalogFile(name, latest.revision));
}

export const renameStored = (name: string, to: string) =>
  call(api.POST("/api/catalogs/{name}/rename", { params: { path: { name } }, body: { name: to } }));

export const namePart = (text: string) =>
  text
    .replace(/[/\\\p{Cc}]/gu, " ")
    .trim()
    .slice(0, 40)
    .toWellFormed();

/** Names a catalog that has no file name, so that it replaces no other. */
export const freshName = (what: string) =>
  `${namePart(what)} ${new Date().toLocaleString("sv-SE").replaceAll(":", ".")}.csv`;
