import type { ReactNode } from "react";
import { Refusal } from "../api/refusal";
import type { Problem } from "../api/types";
import { pageRemedy, pageWords } from "./advice";
import { Icon } from "./Icon";
import { Sentences } from "./Sentences";

export type Tone = "good" | "warn" | "bad" | "plain";

interface Props {
  tone: Tone;
  title: string;
  children?: ReactNode;
}

export function Notice({ tone, title, children }: Props) {
  return (
    <div className={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon name={tone === "good" ? "check" : "alert"} />
      <div className="stack tight">
        <strong>{title}</strong>
        {children}
      </div>
    </div>
  );
}

export function sayProblem({ file, line, message, remedy }: Problem): string {
  const place = [file, line ? `line ${line}` : ""].filter(Boolean).join(", ");
  return [place && `${place}:`, pageWords(message), pageRemedy(remedy)].filter(Boolean).join(" ");
}

/** Says what went wrong, if anything did, and what can be done about it here. The children are the controls for that. */
export function Failure({ error, children }: { error: Error | null; children?: ReactNode }) {
  if (!error) return null;
  const refusal = error instanceof Refusal ? error : undefined;
  const remedy = pageRemedy(refusal?.remedy);
  return (
    <Notice tone="bad" title={error.message}>
      {refusal && <Sentences of={[...refusal.changes, ...refusal.problems.map(sayProblem)]} />}
      {remedy && <p>{remedy}</p>}
      {children && <div className="row">{children}</div>}
    </Notice>
  );
}
