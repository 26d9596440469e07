// A run's request has the names that catalogs and suppliers had then. This file finds their present ones.
import { cache } from "../../api/cache";
import { api, call } from "../../api/client";
import { unique } from "../../lib/words";
import { type Choice, defaultSupplierOf, viewQuery } from "../catalogs/stored";
import { foldName } from "../matches/offer";
import { renameCatalog, renameSupplier } from "./draft";

type Rename = [from: string, to: string];

interface Renames {
  catalogs: Rename[];
  suppliers: Rename[];
}

/** A catalog that cannot be read counts as not renamed, and says why in its own place on the form. */
async function historyOf({ stored: name = "", settings }: Choice) {
  const params = { path: { name }, query: { limit: 100 } };
  const [page, view] = await Promise.all([
    call(api.GET("/api/catalogs/{name}/revisions", { params })),
    cache.fetchQuery(viewQuery({ stored: name })),
  ]).catch(() => []);
  const revisions = page?.items ?? [];
  return {
    name,
    present: revisions[0]?.name ?? name,
    // A supplier's name in the request overrides the catalog's.
    defaultSuppliers: settings?.supplier ? [] : unique(revisions.map(defaultSupplierOf)),
    suppliers: [...(view?.suppliers.map((supplier) => supplier.name) ?? []), settings?.supplier ?? ""].map(foldName),
  };
}

/** Finds which of some catalogs, and of the suppliers that they stand for, now have other names. */
export async function findRenames(choices: Choice[]): Promise<Renames> {
  const histories = await Promise.all(choices.filter(({ stored }) => stored).map(historyOf));
  const inUse = new Set(histories.flatMap(({ suppliers }) => suppliers));
  return {
    catalogs: histories.flatMap(({ name, present }): Rename[] => (name === present ? [] : [[name, present]])),
    suppliers: histories.flatMap(({ defaultSuppliers: [present = "", ...former] }) =>
      former.filter((name) => !inUse.has(foldName(name))).map((name): Rename => [name, present]),
    ),
  };
}

export function followRenames({ catalogs, suppliers }: Renames) {
  for (const [from, to] of catalogs) renameCatalog(from, to);
  for (const [from, to] of suppliers) renameSupplier(from, to);
}
