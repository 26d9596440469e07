import type { Api, Run } from "../api/types";
import type { Look } from "../ui/Badge";

export type State = Api["Standing"]["state"];
export type Step = Api["NextStep"];

/** How each state looks. Its words are the server's. */
const looks: Record<State, Omit<Look, "word">> = {
  running: { tone: "plain", icon: "again" },
  failed: { tone: "bad", icon: "alert" },
  cancelled: { tone: "plain", icon: "pause" },
  incomplete: { tone: "bad", icon: "question" },
  no_plan: { tone: "bad", icon: "cross" },
  open: { tone: "warn", icon: "clock" },
  awaiting: { tone: "warn", icon: "clock" },
  withdrawn: { tone: "plain", icon: "cross" },
  replaced: { tone: "plain", icon: "next" },
  stale: { tone: "warn", icon: "alert" },
  expired: { tone: "plain", icon: "clock" },
  declined: { tone: "plain", icon: "cross" },
  accepted: { tone: "good", icon: "check" },
  brief_expired: { tone: "warn", icon: "clock" },
  revoked: { tone: "bad", icon: "cross" },
  applying: { tone: "plain", icon: "again" },
  interrupted: { tone: "warn", icon: "pause" },
  needs_settling: { tone: "warn", icon: "question" },
  handed_over: { tone: "warn", icon: "out" },
  part_bought: { tone: "warn", icon: "alert" },
  bought_nothing: { tone: "warn", icon: "cross" },
  closed: { tone: "plain", icon: "check" },
  bought: { tone: "good", icon: "check" },
};

export const lookOf = ({ standing }: Run): Look => ({ word: standing.label, ...looks[standing.state] });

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
