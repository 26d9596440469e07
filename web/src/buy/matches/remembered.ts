import { useMutation, useQuery } from "@tanstack/react-query";
import { refresh, useItems } from "../../api/cache";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";

/** The matches that the organisation has confirmed or rejected, by item. */
export const useRemembered = () =>
  useItems(["matches", "list"], (after) => call(api.GET("/api/matches", { params: { query: { after } } })));

export function useHasRemembered(): boolean {
  const { data } = useQuery({
    queryKey: ["matches", "any"],
    queryFn: () => call(api.GET("/api/matches", { params: { query: { limit: 1 } } })),
    enabled: useMay("read"),
    staleTime: 60_000,
  });
  return Boolean(data?.items.length);
}

/** Proposals depend on the catalogs, so they are under that key, and are made again whenever a catalog changes. */
export const proposalsKey = ["catalogs", "proposals"];

type MatchChanges = Api["MatchAnswers"] & { forget?: Api["MatchFilter"][] };

/** The server takes a limited number of answers in one call. */
const answersPerCall = 5000;

async function remember({ confirm = [], reject, forget = [] }: MatchChanges) {
  for (let from = 0; from < confirm.length; from += answersPerCall) {
    await call(api.POST("/api/matches", { body: { confirm: confirm.slice(from, from + answersPerCall) } }));
  }
  if (reject) await call(api.POST("/api/matches", { body: { reject } }));
  for (const { item, supplier, key } of forget) {
    await call(api.POST("/api/matches/forget", { body: { item, supplier, key } }));
  }
}

/** Changes what is remembered. Changes are sent in turn, so that a tick that is taken back is forgotten after it was confirmed. */
export function useRemember() {
  return useMutation({
    mutationFn: remember,
    scope: { id: "matches" },
    onSettled: () => void refresh(["matches"], proposalsKey),
  });
}
