import { useState } from "react";
import { useRehearse, useReport } from "../../api/runs";
import type { Run } from "../../api/types";
import { useMay } from "../../auth/me";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { AsksAgain } from "../run/AsksAgain";
import { AgainFailure } from "../run/RehearseAgain";
import { MissingAddress } from "./MissingAddress";

export const lacksAddress = (text: string) => text.includes("The destination lacks its");

/** Rehearses a run that has no purchase again, with a full address. */
export function CompleteAddress({ run }: { run: Run }) {
  const report = useReport(run.id).data;
  const rehearse = useRehearse();
  const [open, setOpen] = useState(false);
  if (!useMay("rehearse") || !report) return null;
  if (!open) {
    return (
      <Button className="more" onClick={() => setOpen(true)}>
        Complete the address
      </Button>
    );
  }
  return (
    <div className="stack tight">
      <MissingAddress
        given={report.request.destination ?? {}}
        fixed={run.standing.family?.address?.fixed}
        label="Rehearse with this address"
        busy={rehearse.isPending}
        onSubmit={(destination) => rehearse.mutate({ again: run.id, amend: { destination } })}
      />
      <AsksAgain run={run.id} />
      <AgainFailure error={rehearse.error} />
    </div>
  );
}

/** Shows a report's warning that its shops cannot be paid for want of a full address, if it has one. */
export function AddressWarning({ run }: { run: Run }) {
  const warning = useReport(run.id).data?.warnings.find(lacksAddress);
  if (!warning) return null;
  return (
    <Notice tone="warn" title={warning}>
      <CompleteAddress run={run} />
    </Notice>
  );
}
