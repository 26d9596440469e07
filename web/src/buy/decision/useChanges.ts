import { useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache";
import { api, call } from "../../api/client";
import { isOpen, ofRun, refreshRun } from "../../api/runs";
import { isIn } from "../../api/standing";
import type { Run } from "../../api/types";

/** Returns how the source differs from the report's. Accepting compares them again, whatever this says. */
export function useChanges(run: Run): string[] {
  const undecided = isOpen(run) || (!run.decision && isIn(run, "expired", "stale"));
  const { data } = useQuery({
    queryKey: ["changes", run.id],
    queryFn: async () => {
      const { changes } = await call(api.GET("/api/runs/{run}/changes", ofRun(run.id)));
      // This call marks a request for approval as stale on the server, or clears the mark.
      if (changes.length > 0 !== isIn(run, "stale")) await refreshRun(run.id);
      return changes;
    },
    // A report that is seconds old needs no second visit to its shops.
    enabled: undecided && Date.parse(run.now) - Date.parse(run.created) > 5000,
    staleTime: 15_000,
  });
  return (undecided && data) || [];
}

/** Records what a refused accept found to have changed. */
export const noteChanges = (run: string, changes: string[]) => cache.setQueryData(["changes", run], changes);
