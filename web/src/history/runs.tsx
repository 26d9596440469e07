import "./history.css";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import { api, call } from "../api/client";
import type { Run } from "../api/types";
import { routes } from "../lib/routes";
import { localTime } from "../lib/time";
import { titleOf } from "../run/RunScreen";
import { controlFor } from "../standing/NextSteps";
import { isIn, lookOf, type State } from "../standing/standing";
import { Badge } from "../ui/Badge";
import { Loaded, Waiting } from "../ui/Loaded";
import { NextPage } from "../ui/NextPage";

const pageSize = 25;

interface Filter {
  q?: string;
  state?: State[];
}

/** Lists runs. A server that has searched for long sends a short page, and the search goes on from there. */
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

function Entry({ run, badge }: { run: Run; badge: ReactNode }) {
  const { says, warnings, rest_of, expires_at, next } = run.standing;
  const step = next[0] && controlFor({ run, step: next[0] });
  const expires = expires_at && !isIn(run, "expired", "brief_expired") && `expires ${localTime(expires_at)}`;
  const facts = [localTime(run.created), run.by_name || run.by, rest_of && "the rest of a purchase", expires];
  return (
    <li>
      <Link className="entry" href={routes.run(run.id)}>
        <span>
          <strong>{titleOf(run)}</strong>
          <span>{[says, ...warnings].join(" ")}</span>
          <span className="hint">{facts.filter(Boolean).join(" · ")}</span>
        </span>
        {badge}
      </Link>
      {step && <div className="entry-step stack tight">{step}</div>}
    </li>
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
}

/** The runs that match a filter, each with its standing and its best next step. */
export function Runs({ filter, what, label, empty, badge = (run) => <Badge {...lookOf(run)} /> }: Props) {
  const { query, searching } = useRuns(filter);
  return (
    <>
      <Loaded query={query} what={what}>
        {({ pages }) => {
          const found = pages.flatMap((page) => page.runs);
          if (found.length === 0 && query.isPlaceholderData) return <Waiting>Searching…</Waiting>;
          if (found.length === 0) return !query.hasNextPage && empty;
          return (
            <ul className="entries card flush" aria-label={label}>
              {found.map((run) => (
                <Entry key={run.id} run={run} badge={badge(run)} />
              ))}
            </ul>
          );
        }}
      </Loaded>
      {searching ? <Waiting>Searching older rehearsals…</Waiting> : <NextPage query={query} />}
    </>
  );
}
