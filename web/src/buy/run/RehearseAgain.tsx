import { Link } from "wouter";
import { problemsOf } from "../../api/refusal";
import { useRehearse, useRun } from "../../api/runs";
import { useMay } from "../../auth/me";
import { routes } from "../../lib/routes";
import { Button } from "../../ui/Button";
import { Failure, Notice } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import { followRun } from "../request/draft";
import { sayParts, sayShops } from "../request/WhoIsTold";

/** Says, beside a button that accepts a run or rehearses it again, which shops that will give the address to. */
export function AsksAgain({ run }: { run: string }) {
  const told = useRun(run).data?.told;
  if (!told) return null;
  return (
    <p className="hint">
      This asks {sayShops(told.shops)} for a quote again. {sayParts(told.parts, told.shops.length)}
    </p>
  );
}

export function ChangeRequest({ run }: { run: string }) {
  if (!useMay("rehearse")) return null;
  return (
    <Link className="button more" href={routes.reopen(run)}>
      Change the request
    </Link>
  );
}

export function AgainFailure({ error }: { error: Error | null }) {
  const problems = problemsOf(error);
  if (problems.length === 0) return <Failure error={error} />;
  return (
    <Notice tone="bad" title="It cannot be rehearsed as it stands. Choose “Change the request” to mend it.">
      <Sentences of={problems.map(({ message }) => message)} />
    </Notice>
  );
}

/** Runs the same request against today's catalogs. Unless it is bare, it also offers to change the request. */
export function RehearseAgain({ run, minor, bare }: { run: string; minor?: boolean; bare?: boolean }) {
  const rehearse = useRehearse(followRun(run));
  if (!useMay("rehearse")) return null;
  return (
    <div className="stack tight">
      <div className="row">
        <Button
          look={minor ? undefined : "primary"}
          icon="again"
          busy={rehearse.isPending}
          onClick={() => rehearse.mutate({ again: run })}
        >
          Rehearse again
        </Button>
        {!bare && <ChangeRequest run={run} />}
      </div>
      <AsksAgain run={run} />
      <AgainFailure error={rehearse.error} />
    </div>
  );
}

interface Props {
  run: string;
  of: { id: string; says: string }[];
}

/** Offers changes to a run's request. Each is a button that rehearses the changed request. */
export function Remedies({ run, of }: Props) {
  const rehearse = useRehearse();
  if (!useMay("rehearse")) return <Sentences of={of.map(({ says }) => says)} />;
  return (
    <div className="stack tight">
      {of.map(({ id, says }) => (
        <Button
          key={id}
          className="remedy"
          icon="next"
          busy={rehearse.isPending && rehearse.variables.take === id}
          disabled={rehearse.isPending && rehearse.variables.take !== id}
          onClick={() => rehearse.mutate({ again: run, take: id })}
        >
          {says}
        </Button>
      ))}
      <AsksAgain run={run} />
      <AgainFailure error={rehearse.error} />
    </div>
  );
}
