import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Failure } from "./Failure";
import { Loaded } from "./Loaded";

/** Loads the next page of a list, if it has one. */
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

interface Props<T> {
  query: UseInfiniteQueryResult<T[]>;
  what: string;
  empty?: ReactNode;
  children: (found: T[]) => ReactNode;
}

/** Shows a list that is loaded in pages, with the button for the next. */
export function Paged<T>({ query, what, empty, children }: Props<T>) {
  return (
    <>
      <Loaded query={query} what={what}>
        {(found) => (found.length === 0 && empty) || children(found)}
      </Loaded>
      <NextPage query={query} />
    </>
  );
}
