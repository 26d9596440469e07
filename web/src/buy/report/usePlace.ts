// A person's place in a report is kept in the address, and carried along to its cells and back.
import { useSearchParams } from "wouter";
import type { Place } from "../../lib/routes";

/** Reads the place from the address. A report calls the chosen plan "plan", which on other screens is a cell's plan. */
export function usePlace(screen: "report" | "cells"): Place {
  const [params] = useSearchParams();
  return {
    chosen: params.get(screen === "report" ? "plan" : "chosen") ?? undefined,
    page: params.get("page") ?? undefined,
  };
}
