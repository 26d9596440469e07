import "./start.css";
import type { ReactNode } from "react";

/** Wraps something that needs the person's answer. "Next" stops at the first of these, and gives it the focus. */
export function Awaited({ waiting = true, children }: { waiting?: boolean; children: ReactNode }) {
  return (
    <div className={waiting ? "stack tight awaited" : "stack tight"} tabIndex={waiting ? -1 : undefined}>
      {waiting && <span className="awaited-tag">Settle this first</span>}
      {children}
    </div>
  );
}
