import { useState } from "react";
import { useRehearse, useReport } from "../../api/runs";
import type { Api, Run } from "../../api/types";
import { useMay } from "../../auth/me";
import { countryOptions } from "../../lib/places";
import { Button } from "../../ui/Button";
import { Form, Input, Select } from "../../ui/Field";
import { Notice } from "../../ui/Notice";
import { addressFields, isContact } from "../request/Address";
import { addressParts } from "../request/build";
import { AgainFailure, AsksAgain } from "../run/RehearseAgain";

interface Props {
  given: Api["Destination"];
  /** The fields that can no longer be changed, since something is bought for them. */
  fixed?: Api["Destination"];
  /** What the button says. */
  label: string;
  busy: boolean;
  /** Gets only the fields that were changed. */
  onSubmit: (destination: Api["Destination"]) => void;
}

export function MissingAddress({ given, fixed = {}, label, busy, onSubmit }: Props) {
  const [changed, setChanged] = useState<Api["Destination"]>({});
  const field = (part: keyof Api["Destination"]) => ({
    value: changed[part] ?? given[part] ?? "",
    onChange: (value: string) => setChanged({ ...changed, [part]: value }),
  });
  const submit = () => onSubmit(Object.fromEntries(Object.entries(changed).filter(([, value]) => value.trim() !== "")));
  return (
    <Form onSubmit={submit}>
      <p className="hint">A shop that ships is paid only with a full address.</p>
      <div className="fields">
        {addressParts
          .filter((part) => !isContact(part) && !fixed[part])
          .map((part) => (
            <Input key={part} label={addressFields[part].label} {...field(part)} />
          ))}
        {!fixed.country && <Select label="Country" options={countryOptions()} {...field("country")} />}
      </div>
      <Button type="submit" look="primary" className="more" busy={busy}>
        {label}
      </Button>
    </Form>
  );
}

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
