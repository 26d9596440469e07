import "./figure.css";
import type { CSSProperties } from "react";

/** The width of a character in ems, in the widest bold font that a browser may substitute. */
function widthOf(character: string): number {
  if (/[.,\s]/.test(character)) return 0.36;
  return /[\d$£€¥]/.test(character) ? 0.71 : 0.95;
}

/** A headline price. It stays on one line, and its type gets smaller where it would not fit. */
export function Figure({ children, className = "figure" }: { children: string; className?: string }) {
  const ems = [...children].reduce((sum, character) => sum + widthOf(character), 0);
  return (
    <p className={`fitted ${className}`} style={{ "--ems": ems } as CSSProperties}>
      <span>{children}</span>
    </p>
  );
}
