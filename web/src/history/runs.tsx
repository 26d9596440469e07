import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { api, call } from "../api/client";
import { isIn, type State, type Step, titleOf } from "../api/runs";
import type { Run } from "../api/types";
import { routes } from "../lib/routes";
import { localTime } from "../lib/time";
import { joinFacts } from "../lib/words";
import { Badge, lookOf } from "../ui/Badge";
import { Entries, Entry } from "../ui/Entries";
import { Loaded, NextPage, Waiting } from "../ui/Loaded";

const pageSize = 25;

interface Filter {
  q?: string;
  state?: State[];
}

/** Lists runs. After a long search the server sends a short page, and this fetches the next one at once. */
function useRuns(filter: Filter) {
  const query = useInfiniteQuery({
    queryKey: ["runs", filter],
    queryFn: ({ pageParam: after }) =>
      call(
        api.GET("/api/runs", {
          params: { query: { ...filter, after, limit: pageSize } },
          querySerializer: { array: { style: "form", explode: false } },
        }),
      ),
    initialPageParam: "",
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = query;
  const last = data?.pages.at(-1);
  const searching = hasNextPage && !isError && last !== undefined && last.runs.length < pageSize;
  useEffect(() => {
    if (searching && !isFetching && last) void fetchNextPage();
  }, [searching, isFetching, last, fetchNextPage]);
  return { query, searching };
}

/** Returns the button or link for one of a run's next steps, if it has one. Each kind of run has its own. */
export type StepControl = (props: { run: Run; step: Step }) => ReactNode;

function RunEntry({ run, badge, stepControl }: { run: Run; badge: ReactNode; stepControl: StepControl }) {
  const { says, warnings, rest_of, expires_at, next } = run.standing;
  const step = next[0] && stepControl({ run, step: next[0] });
  const expires = expires_at && !isIn(run, "expired", "brief_expired") && `expires ${localTime(expires_at)}`;
  return (
    <Entry
      href={routes.run(run.id)}
      title={titleOf(run)}
      hint={joinFacts(localTime(run.created), run.by_name || run.by, rest_of && "the rest of a purchase", expires)}
      badge={badge}
      control={step}
    >
      <span>{[says, ...warnings].join(" ")}</span>
    </Entry>
  );
}

interface Props {
  filter: Filter;
  /** What is being loaded, and the list's own name. */
  what: string;
  label: string;
  /** Shown only once every run has been looked at. */
  empty: ReactNode;
  badge?: (run: Run) => ReactNode;
  stepControl: StepControl;
}

/** The runs that match a filter, each with its standing and its best next step. */
export function Runs({ filter, what, label, empty, badge = (run) => <Badge {...lookOf(run)} />, stepControl }: Props) {
  const { query, searching } = useRuns(filter);
  return (
    <>
      <Loaded query={query} what={what}>
        {({ pages }) => {
          const found = pages.flatMap((page) => page.runs);
          if (found.length === 0 && query.isPlaceholderData) return <Waiting>Searching…</Waiting>;
          if (found.length === 0) return !query.hasNextPage && empty;
          return (
            <Entries label={label}>
              {found.map((run) => (
                <RunEntry key={run.id} run={run} badge={badge(run)} stepControl={stepControl} />
              ))}
            </Entries>
          );
        }}
      </Loaded>
      {searching ? <Waiting>Searching older rehearsals…</Waiting> : <NextPage query={query} />}
    </>
  );
}
