import { useState } from "react";
import type { Api } from "../../api/types";
import { countryOptions } from "../../lib/places";
import { Button } from "../../ui/Button";
import { Input, Select } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { addressFields, isContact } from "../request/Address";
import { addressParts } from "../request/build";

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

/** Lets a person complete or correct a destination. */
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
