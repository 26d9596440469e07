import "./story.css";
import { useState } from "react";
import { useLocationProperty } from "wouter/use-browser-location";
import type { Api } from "../api/types";
import { save } from "../lib/links";
import { useAnchor } from "../lib/location";
import { type Denominated, money } from "../lib/money";
import { wallClock, wallDay } from "../lib/time";
import { Button } from "./Button";
import { Icon } from "./Icon";
import { useFirst } from "./Sentences";

interface Props {
  steps: Api["Step"][];
  /** The raw journal, in JSON Lines. */
  journal: string;
  currency: Denominated;
  /** Journal lines whose steps must be shown, because something links to them. */
  cited?: number[];
}

const marks = {
  disruption: { tone: "bad", icon: "bolt", word: "Mishap" },
  trouble: { tone: "warn", icon: "alert", word: "Trouble" },
} as const;

/** Shows a journal step by step, with the money spent and reserved after each. */
export function Story({ steps, journal, currency, cited = [] }: Props) {
  const [raw, setRaw] = useState(false);
  useAnchor();
  const hash = useLocationProperty(() => location.hash);
  const isTarget = ({ line }: Api["Step"]) => hash === `#step-${line}`;
  // A step that a link leads to must be drawn, however routine or late it is.
  const isLinked = (step: Api["Step"]) => step.mark === "trouble" || cited.includes(step.line) || isTarget(step);
  const told = raw ? steps : steps.filter((step) => step.mark !== "routine" || isLinked(step));
  const [shown, more] = useFirst(told, Math.max(200, told.findLastIndex(isLinked) + 1));
  const lines = raw ? journal.split("\n") : [];
  return (
    <div className="stack">
      <ol className="story card" aria-label="Steps">
        {shown.map((step, i) => {
          const before = shown[i - 1];
          const mark = step.mark && step.mark !== "routine" ? marks[step.mark] : undefined;
          return (
            <li
              key={step.line}
              id={`step-${step.line}`}
              aria-current={isTarget(step) ? "step" : undefined}
              className={mark ? `marked ${mark.tone}` : undefined}
            >
              <a className="when" href={`#step-${step.line}`}>
                {(!before || wallDay(before.at) !== wallDay(step.at)) && <strong>{wallDay(step.at)} </strong>}
                <time dateTime={step.at}>{wallClock(step.at)}</time> <span className="line">Line {step.line}</span>
              </a>
              <span className="node">{mark && <Icon name={mark.icon} />}</span>
              <p className="told">
                {mark && <strong className={step.mark === "trouble" ? "unseen" : undefined}>{mark.word}: </strong>}
                {step.says}
              </p>
              <p className="balance">
                {(["spent", "reserved"] as const).map((name) => (
                  <span key={name} className={step[name] === (before?.[name] ?? 0) ? undefined : "moved"}>
                    {money(step[name], currency)} {name}
                  </span>
                ))}
              </p>
              {raw && <pre>{lines[step.line - 1]}</pre>}
            </li>
          );
        })}
      </ol>
      {more}
      <div className="row">
        <Button aria-expanded={raw} icon="table" onClick={() => setRaw(!raw)}>
          {raw ? "Hide" : "Show"} the raw journal
        </Button>
        <Button look="quiet" icon="down" onClick={() => save(journal, "journal.jsonl")}>
          Download it
        </Button>
      </div>
    </div>
  );
}
