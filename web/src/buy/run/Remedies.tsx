import { useRehearse } from "../../api/runs";
import { useMay } from "../../auth/me";
import { Button } from "../../ui/Button";
import { Sentences } from "../../ui/Sentences";
import { AsksAgain } from "./AsksAgain";
import { AgainFailure } from "./RehearseAgain";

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
