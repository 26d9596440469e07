import { useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import type { Plan } from "../../api/types";
import { type Row, type Square, squareOf } from "./rows";

/** Fetches up to 1,000 of a run's cells, for what a long report leaves out. */
export function useCells(run: string, filter: Record<string, string | undefined>, enabled: boolean) {
  const query = { ...filter, limit: 1000 };
  return useQuery({
    queryKey: ["row", run, query],
    queryFn: () => call(api.GET("/api/runs/{run}/cells", { params: { path: { run }, query } })),
    enabled,
    staleTime: Number.POSITIVE_INFINITY,
  }).data;
}

/** Returns a row's squares, reading from the run's cells those that a long report leaves out. */
export function useUnlisted(run: string, role: "required" | "stress", row: Row, plans: Plan[]): Square[] {
  const hasGaps = row.squares.some(({ outcome }) => !outcome);
  const data = useCells(run, { role, [role === "stress" ? "group" : "condition"]: row.id }, hasGaps);
  // The last plan of a page that was cut short may have more cells.
  const cut = data?.next ? data.cells.at(-1)?.plan : undefined;
  return row.squares.map((square, i) => {
    const cells = data?.cells.filter(({ plan }) => plan === plans[i]?.id && plan !== cut) ?? [];
    return square.outcome ? square : (squareOf(cells) ?? square);
  });
}
