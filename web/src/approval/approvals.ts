import { useQuery } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { ofRun } from "../api/runs";
import type { Api } from "../api/types";

/** Fetches a run's approvals. The query key is under the run's, so that refreshing the run refreshes them. */
export function useApprovals(run: string, enabled = true) {
  return useQuery({
    queryKey: ["run", run, "approvals"],
    queryFn: () => call(api.GET("/api/runs/{run}/approvals", ofRun(run))),
    enabled,
    refetchInterval: ({ state }) => state.data?.status === "awaiting" && 15_000,
  });
}

export const emptySeats = ({ seats }: Api["PlanSeats"]) => seats.flatMap((seat) => (seat.approval ? [] : seat.name));

export const signedBy = ({ seats }: Api["PlanSeats"], id?: string) =>
  seats.some(({ approval }) => approval && approval.by === id);
