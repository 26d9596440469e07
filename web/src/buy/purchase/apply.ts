import { useMutation, useQuery } from "@tanstack/react-query";
import { cache } from "../../api/cache";
import { api, call } from "../../api/client";
import { pollMs } from "../../api/jobs";
import { isIn, ofRun, purchased, refreshRuns, useRun } from "../../api/runs";
import type { Api } from "../../api/types";

/** Whether applying is on, and which of a run's orders it would hand over. */
export const useOutlook = (run: string) =>
  useQuery({ queryKey: ["outlook", run], queryFn: () => call(api.GET("/api/runs/{run}/applying", ofRun(run))) });

/** Follows a purchase until it has finished. Reading it sends nothing to a merchant. */
export function useReceipts(run: string, enabled = true) {
  return useQuery({
    queryKey: ["receipts", run],
    queryFn: () => call(api.GET("/api/runs/{run}/receipts", ofRun(run))),
    enabled,
    refetchInterval: ({ state }) =>
      state.data !== undefined && state.data.state !== "finished" && pollMs(state.dataUpdateCount + 3),
  });
}

/** Returns what became of one of a run's orders, if a purchase has taken it up. */
export function useReceiptOf(run: string, order: string, enabled = false) {
  const about = useRun(run).data;
  const receipts = useReceipts(run, enabled && about !== undefined && isIn(about, ...purchased)).data;
  return enabled ? receipts?.receipts.find((one) => one.order === order) : undefined;
}

export const keepReceipts = (receipts: Api["Receipts"]) =>
  void cache.setQueryData(["receipts", receipts.run], receipts);

export const sendApply = (run: string, body: Api["Application"]) =>
  call(api.POST("/api/runs/{run}/apply", { ...ofRun(run), body }));

/** Begins or resumes a purchase. A repeat pays nothing twice. */
export function useApply(run: string, onBegun?: () => void) {
  return useMutation({
    mutationFn: (body: Api["Application"]) => sendApply(run, body),
    onSuccess: (receipts) => {
      keepReceipts(receipts);
      onBegun?.();
    },
    onSettled: () => void refreshRuns(),
  });
}
