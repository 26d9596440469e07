import { QueryClient, type QueryKey, useInfiniteQuery } from "@tanstack/react-query";
import { isRefusal } from "./refusal";

// A server on this machine answers even when the browser believes itself offline.
export const cache = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: (tries, error) => tries < 1 && isRefusal(error, "internal") },
    mutations: { networkMode: "always" },
  },
});

export const refresh = (...keys: QueryKey[]) =>
  Promise.all(keys.map((queryKey) => cache.invalidateQueries({ queryKey })));

/** Follows a list that the server sends in pages, and joins the pages that are loaded. */
export function useItems<T>(queryKey: QueryKey, fetchPage: (after: string) => Promise<{ items: T[]; next?: string }>) {
  return useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam }) => fetchPage(pageParam),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}
