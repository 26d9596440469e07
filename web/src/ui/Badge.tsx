import type { State } from "../api/runs";
import type { Outcome, Run } from "../api/types";
import { Icon, type IconName } from "./Icon";
import type { Tone } from "./Notice";

export interface Look {
  word: string;
  tone: Tone;
  icon: IconName;
}

export const outcomes: Record<Outcome, Look & { means: string }> = {
  met: { word: "Works", tone: "good", icon: "check", means: "all that is needed came in time, within the budget" },
  stopped: { word: "Called off", tone: "warn", icon: "pause", means: "it does not arrive, and nothing is spent" },
  missed: {
    word: "Fails",
    tone: "bad",
    icon: "cross",
    means: "not all arrives in time and within the budget, and money is spent or held",
  },
  unverified: { word: "Unverified", tone: "plain", icon: "question", means: "the evidence is missing or damaged" },
};

/** Shows a state as a word, an icon and a colour, so that it never depends on colour alone. */
export function Badge({ word, tone, icon }: Look) {
  return (
    <span className={`badge ${tone}`}>
      <Icon name={icon} /> {word}
    </span>
  );
}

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
