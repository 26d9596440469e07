import type { Api, Run } from "./types";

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
