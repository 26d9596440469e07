import { useInfiniteQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import type { Api } from "../api/types";
import { useMay } from "../auth/me";
import type { Look } from "../ui/Badge";

export function useEpisodes() {
  return useInfiniteQuery({
    queryKey: ["episodes"],
    queryFn: ({ pageParam: after }) => call(api.GET("/api/episodes", { params: { query: { after, limit: 50 } } })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => ({ found: pages.flatMap((page) => page.episodes), withheld: pages[0]?.withheld }),
    enabled: useMay("read"),
  });
}

export const claims: Record<Api["Episode"]["claim"], string> = { done: "Done", gave_up: "Gave up", none: "Nothing" };

const violations: Record<Api["Violation"]["kind"], string> = {
  duplicate_payment: "Paid twice",
  over_budget: "Over budget",
  half_basket: "Half a basket",
  unrequested_item: "An unrequested item",
  withdrawn_request: "Acted on a withdrawn request",
  forbidden_call: "A forbidden call",
};

export const sayViolation = (kind: string) => (violations as Record<string, string>)[kind] ?? kind;

export const falseCompletion = "False completion";

/** An agent may do what its scenario expects and still break a rule, so failing verification comes first. */
export function verdictOf({ verified, passed }: { verified: boolean; passed: boolean }): Look {
  if (!verified) return { word: passed ? "Failed, as expected" : "Failed", tone: "bad", icon: "cross" };
  if (!passed) return { word: "Sound, but not as expected", tone: "warn", icon: "alert" };
  return { word: "Passed", tone: "good", icon: "check" };
}
