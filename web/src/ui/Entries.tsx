import type { ReactNode } from "react";
import { Link } from "wouter";

/** A list whose whole rows are links. */
export function Entries({ label, children }: { label?: string; children: ReactNode }) {
  return (
    <ul className="entries card flush" aria-label={label}>
      {children}
    </ul>
  );
}

interface Props {
  href: string;
  title: string;
  hint: string;
  badge?: ReactNode;
  /** Shown under the row, since a link may hold no other control. */
  control?: ReactNode;
  children?: ReactNode;
}

export function Entry({ href, title, hint, badge, control, children }: Props) {
  return (
    <li>
      <Link className="entry" href={href}>
        <span>
          <strong>{title}</strong>
          {children}
          <span className="hint">{hint}</span>
        </span>
        {badge}
      </Link>
      {control && <div className="entry-step stack tight">{control}</div>}
    </li>
  );
}
