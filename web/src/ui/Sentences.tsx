import { useState } from "react";
import { number, unique } from "../lib/words";
import { Button } from "./Button";

/** Shows the first few of a list, and a button that shows more. */
export function useFirst<T>(all: T[], first: number, step = 100) {
  const [asked, setMost] = useState(first);
  // A button would take as much room as the one entry that it hides.
  const most = all.length === asked + 1 ? all.length : asked;
  const rest = all.length - most;
  const more = rest > 0 && (
    <Button look="quiet" className="more" icon="plus" onClick={() => setMost(most + step)}>
      {rest > step ? `Show ${step} of ${number(rest)} more` : `Show ${number(rest)} more`}
    </Button>
  );
  return [all.slice(0, most), more] as const;
}

export function Sentences({ of, first = 6 }: { of: string[]; first?: number }) {
  const [shown, more] = useFirst(unique(of), first);
  if (shown.length === 0) return null;
  return (
    <div>
      <ul className="sentences">
        {shown.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
      {more}
    </div>
  );
}
