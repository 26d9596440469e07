type Query = Record<string, string | undefined>;

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Where somebody is in a report. */
export interface Place {
  /** The plan that they chose. */
  chosen?: string;
  /** The page of plans that they turned to, from 1. */
  page?: string;
}

const run = (id: string) => `/runs/${encodeURIComponent(id)}`;

/** The page's addresses. Names that may hold any character stand in the query. */
export const routes = {
  start: "/",
  request: "/request",
  reopen: (from: string) => withQuery("/request", { from }),
  matches: "/matches",
  history: "/runs",
  catalogs: "/catalogs",
  verify: "/verify",
  signIn: "/signin",
  catalog: (name: string) => withQuery("/catalog", { name }),
  inbox: "/inbox",
  allowance: "/allowance",
  episodes: "/episodes",
  episode: (id: string) => `/episodes/${encodeURIComponent(id)}`,
  run: (id: string, plan?: string) => withQuery(run(id), { plan }),
  decision: (id: string, plan: string) => `${withQuery(run(id), { plan })}#decision`,
  receipts: (id: string) => `${run(id)}/receipts`,
  matrix: (id: string, { chosen, page }: Place) => `${withQuery(run(id), { plan: chosen, page })}#matrix`,
  brief: (id: string) => `${run(id)}/brief`,
  cell: (id: string, plan: string, condition: string, place: Place) =>
    withQuery(`${run(id)}/cell`, { plan, condition, ...place }),
  cells: (id: string, filter: Query, place: Place) => withQuery(`${run(id)}/cells`, { ...filter, ...place }),
};
