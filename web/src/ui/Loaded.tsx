import type { ReactNode } from "react";
import { Button } from "./Button";
import { Failure } from "./Failure";

interface Props<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  /** What is being loaded: "the report". */
  what: string;
  children: (data: T) => ReactNode;
}

export function Waiting({ children }: { children: ReactNode }) {
  return (
    <p className="waiting" role="status">
      <span className="spinner" /> {children}
    </p>
  );
}

export const TryAgain = ({ onClick }: { onClick: () => unknown }) => (
  <Button icon="again" onClick={onClick}>
    Try again
  </Button>
);

/** Shows a query's loading and failed states. What was once loaded stays on show. */
export function Loaded<T>({ query, what, children }: Props<T>) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Waiting>Loading {what}…</Waiting>;
  return (
    <Failure error={query.error}>
      <TryAgain onClick={() => query.refetch()} />
    </Failure>
  );
}
