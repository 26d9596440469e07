import { type ReactNode, useState } from "react";
import type { Plan } from "../../api/types";
import { useFirst } from "../../ui/Sentences";
import { Checklist } from "./Checklist";

/** A disclosure that renders its content only while it is open, since that content has to be fetched. */
export function LazyDisclosure({
  summary,
  className,
  children,
}: {
  summary: string;
  className?: string;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(false);
  return (
    <details className={className} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}

/** Lists a plan's fallbacks by number, since two may be worded alike. Each opens into its checklist. */
export function Fallbacks({ run, plan, accepted }: { run: string; plan: Plan; accepted?: boolean }) {
  const numbered = plan.fallbacks.map((says, i) => ({ says, fallback: i + 1 }));
  const [shown, more] = useFirst(numbered, 12, numbered.length);
  if (shown.length === 0) return null;
  return (
    <div>
      <ol className="fallbacks" aria-label="Fallbacks">
        {shown.map(({ says, fallback }) => (
          <li key={fallback}>
            <LazyDisclosure summary={`${fallback}. ${says}`}>
              <Checklist of={{ run, plan: plan.id, fallback }} accepted={accepted} />
            </LazyDisclosure>
          </li>
        ))}
      </ol>
      {more}
    </div>
  );
}
