import type { Outcome } from "../api/types";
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

/** A state in a word, an icon and a colour, so that none has to serve alone. */
export function Badge({ word, tone, icon }: Look) {
  return (
    <span className={`badge ${tone}`}>
      <Icon name={icon} /> {word}
    </span>
  );
}
