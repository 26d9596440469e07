import { useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { ofRun } from "../../api/runs";
import { save } from "../../lib/links";

/** Names a list of what to buy: a plan's, or with a number from 1, that of one of its fallbacks. */
export interface ListOf {
  run: string;
  plan: string;
  fallback?: number;
}

/** A list gains its links to carts when its plan is accepted, so it is then fetched afresh. */
export function useOrders({ run, plan, fallback }: ListOf, accepted = false) {
  return useQuery({
    queryKey: ["orders", run, plan, fallback, accepted],
    queryFn: () => call(api.GET("/api/runs/{run}/orders", { params: { path: { run }, query: { plan, fallback } } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** Saves one of the accepted plan's order sheets. A download has no folders, so they become part of its name. */
export async function saveSheet({ run, fallback }: ListOf, file: string) {
  const params = { path: { run }, query: { file, fallback } };
  save(await call(api.GET("/api/runs/{run}/orders.csv", { params, parseAs: "blob" })), file);
}

export async function saveSheets(run: string) {
  const zip = await call(api.GET("/api/runs/{run}/orders.zip", { ...ofRun(run), parseAs: "blob" }));
  save(zip, `orders-${run}.zip`);
}
