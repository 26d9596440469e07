import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Failure } from "./Notice";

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

export function NextPage({ query }: { query: UseInfiniteQueryResult }) {
  if (!query.hasNextPage) return null;
  return (
    <>
      <Failure error={query.error} />
      <Button className="more" icon="plus" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        Show more
      </Button>
    </>
  );
}

interface PagedProps<T> {
  query: UseInfiniteQueryResult<T[]>;
  what: string;
  empty?: ReactNode;
  children: (found: T[]) => ReactNode;
}

/** Shows a list that is loaded in pages, with the button for the next. */
export function Paged<T>({ query, what, empty, children }: PagedProps<T>) {
  return (
    <>
      <Loaded query={query} what={what}>
        {(found) => (found.length === 0 && empty) || children(found)}
      </Loaded>
      <NextPage query={query} />
    </>
  );
}
