import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { useLocation } from "wouter";
import { randomToken } from "../lib/random";
import { routes } from "../lib/routes";
import { localZone } from "../lib/time";
import { refresh } from "./cache";
import { api, call } from "./client";
import { setClock } from "./clock";
import { pollMs, runJob } from "./jobs";
import { isRefusal } from "./refusal";
import type { Api, Run } from "./types";

export const ofRun = (run: string) => ({ params: { path: { run } } });

export const titleOf = (run: Run) => run.title || "Untitled rehearsal";

/** Whether a plan of the run can still be accepted, or asked for. */
export const isOpen = ({ standing: { state } }: Run) =>
  state === "open" || state === "awaiting" || state === "withdrawn";

/** Returns how long to wait before fetching a run again, or false. polls counts the fetches so far. */
function refetchMs({ standing: { state, expires_at }, now }: Run, polls: number): number | false {
  if (state === "running" || state === "applying") return pollMs(polls);
  if (state === "interrupted") return 5000;
  const leftMs = expires_at ? Date.parse(expires_at) - Date.parse(now) : 0;
  return leftMs > 0 && Math.min(leftMs + 250, state === "awaiting" ? 15_000 : 60_000);
}

export function useRun(id: string) {
  return useQuery({
    queryKey: ["run", id],
    queryFn: async () => {
      const run = await call(api.GET("/api/runs/{run}", ofRun(id)));
      setClock(run.now);
      return run;
    },
    refetchInterval: ({ state }) =>
      !!state.data && refetchMs(state.data, state.dataUpdateCount + state.errorUpdateCount),
  });
}

/** Refetches every run on show, since a purchase can change the standing of related runs. */
export const refreshRuns = () => refresh(["run"], ["runs"]);

export const refreshRun = (id: string) => refresh(["run", id]);

export function useReport(run: string) {
  return useQuery({
    queryKey: ["report", run],
    queryFn: () => call(api.GET("/api/runs/{run}/report", ofRun(run))),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** Starts a run and opens it. Trying again after a lost reply opens the same run. */
export function useRehearse(onStarted?: (run: string) => void, address: (run: string) => string = routes.run) {
  const [, navigate] = useLocation();
  const last = useRef({ body: "", key: "" });
  return useMutation({
    mutationFn: async (submission: Api["Submission"]) => {
      const body = { timezone: localZone(), ...submission };
      const text = JSON.stringify(body);
      if (last.current.body !== text) last.current = { body: text, key: randomToken() };
      const { key } = last.current;
      // Any other request may name catalogs that are large or must be fetched.
      if (!body.example) return runJob({ rehearse: body }, "run", key);
      return (await call(api.POST("/api/runs", { body, params: { header: { "Idempotency-Key": key } } }))).id;
    },
    onSettled: (_, error) => {
      if (!isRefusal(error, "unreachable", "internal")) last.current.body = "";
    },
    onSuccess: (run) => {
      onStarted?.(run);
      navigate(address(run));
    },
  });
}

export type State = Api["Standing"]["state"];
export type Step = Api["NextStep"];

export const isIn = ({ standing }: Run, ...states: State[]) => states.includes(standing.state);

/** Whether the server offers a step of some kind to whoever is looking. */
export const offers = ({ standing }: Run, action: Step["action"]) =>
  standing.next.some((step) => step.action === action);

/** The states of a purchase that has begun and is not complete. Buying its request afresh could pay twice. */
export const unfinished: State[] = ["applying", "interrupted", "needs_settling", "handed_over", "part_bought"];

/** Every state of a run that has receipts. */
export const purchased: State[] = [...unfinished, "bought_nothing", "closed", "bought"];

/** Whether a step leads to another run, as when this one would repeat an earlier purchase. */
export const leadsElsewhere = ({ standing }: Run) => standing.next.some((step) => step.run !== undefined);

/** Whether to offer the whole request afresh, for next time. That is never the way to finish a purchase. */
export const mayRepeat = (run: Run) => isIn(run, "accepted", "bought") && !run.standing.rest_of && !leadsElsewhere(run);
