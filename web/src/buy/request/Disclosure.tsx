import { type ReactNode, useState } from "react";

interface Props {
  summary: ReactNode;
  /** Opens it, because it holds a value or a problem. It stays open when the need ends, since somebody is typing in it. */
  needed: boolean;
  children: ReactNode;
}

/** Holds fields that most requests do without. */
export function Disclosure({ summary, needed, children }: Props) {
  const [open, setOpen] = useState(needed);
  const [wasNeeded, setWasNeeded] = useState(needed);
  if (needed !== wasNeeded) {
    setWasNeeded(needed);
    setOpen(open || needed);
  }
  return (
    <details className="optional" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
