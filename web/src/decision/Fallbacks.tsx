import { type ReactNode, useState } from "react";
import type { Plan } from "../api/types";
import { useFirst } from "../ui/Sentences";
import { Checklist } from "./Checklist";

/** A disclosure whose content is made only while it is open, since that content has to be fetched. */
export function Opens({ summary, className, children }: { summary: string; className?: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className={className} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}

/** A plan's fallbacks by number, each of which opens into all that it buys. Two may be worded alike. */
export function Fallbacks({ run, plan, accepted }: { run: string; plan: Plan; accepted?: boolean }) {
  const numbered = plan.fallbacks.map((says, i) => ({ says, fallback: i + 1 }));
  const [shown, more] = useFirst(numbered, 12, numbered.length);
  if (shown.length === 0) return null;
  return (
    <div>
      <ol className="fallbacks" aria-label="Fallbacks">
        {shown.map(({ says, fallback }) => (
          <li key={fallback}>
            <Opens summary={`${fallback}. ${says}`}>
              <Checklist of={{ run, plan: plan.id, fallback }} accepted={accepted} />
            </Opens>
          </li>
        ))}
      </ol>
      {more}
    </div>
  );
}
