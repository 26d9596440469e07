import { useState } from "react";
import { useReport } from "../api/runs";
import type { Api } from "../api/types";
import { countryOptions } from "../lib/places";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Failure";
import { Input, Select } from "../ui/Field";
import { Form } from "../ui/Form";

const labels = {
  name: "Name",
  street: "Street",
  city: "City",
  region: "State or region",
  postal_code: "Postal code",
} as const;
const parts = ["name", "street", "city", "region", "postal_code"] as const;

interface Props {
  run: string;
  /** What the button says. */
  label: string;
  busy: boolean;
  onSubmit: (destination: Api["Destination"]) => void;
}

/** Asks for the fields that a run's destination left blank. A rest cannot change the others. */
export function MissingAddress({ run, label, busy, onSubmit }: Props) {
  const report = useReport(run);
  const [added, setAdded] = useState<Api["Destination"]>({});
  if (!report.data) return <Failure error={report.error} />;
  const given = report.data.request.destination ?? {};
  const field = (part: keyof Api["Destination"]) => ({
    value: added[part] ?? "",
    onChange: (value: string) => setAdded({ ...added, [part]: value }),
  });
  const submit = () => onSubmit(Object.fromEntries(Object.entries(added).filter(([, value]) => value.trim() !== "")));
  return (
    <Form onSubmit={submit}>
      <p className="hint">A shop that ships is paid only with a full address. Add what it lacks.</p>
      <div className="fields">
        {parts
          .filter((part) => !given[part])
          .map((part) => (
            <Input key={part} label={labels[part]} {...field(part)} />
          ))}
        {!given.country && (
          <Select label="Country" options={[["", "No country given"], ...countryOptions()]} {...field("country")} />
        )}
      </div>
      <Button type="submit" look="primary" className="more" busy={busy}>
        {label}
      </Button>
    </Form>
  );
}
