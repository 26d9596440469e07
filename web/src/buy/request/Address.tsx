import { countryOptions } from "../../lib/places";
import { list } from "../../lib/words";
import { Select } from "../../ui/Field";
import { addressParts } from "./build";
import { Disclosure } from "./Disclosure";
import { draft, edit } from "./draft";
import { AnswerInput } from "./Marked";
import { unmark, useErrors } from "./marks";
import { isAsked } from "./quoting";
import type { Sources } from "./sources";
import { WhoIsTold } from "./WhoIsTold";

export const addressFields = {
  name: { label: "Name", autoComplete: "shipping name" },
  street: { label: "Street", autoComplete: "shipping address-line1" },
  city: { label: "City", autoComplete: "shipping address-level2" },
  region: { label: "State or region", autoComplete: "shipping address-level1" },
  postal_code: { label: "Postal code", autoComplete: "shipping postal-code" },
  email: { label: "Email", autoComplete: "shipping email", inputMode: "email" },
  phone: { label: "Phone", autoComplete: "shipping tel", inputMode: "tel" },
} as const;

export const isContact = (part: string) => part === "email" || part === "phone";

export function Country({ label, hint }: { label: string; hint?: string }) {
  const { country } = draft.useValue();
  return (
    <Select
      label={label}
      hint={hint}
      autoComplete="shipping country"
      options={countryOptions()}
      value={country}
      error={useErrors()["destination.country"]}
      onChange={(country) => {
        unmark("destination.country");
        edit({ country });
      }}
    />
  );
}

export function Address({ sources }: { sources: Sources }) {
  const now = draft.useValue();
  const { country, answers } = now;
  const errors = useErrors();
  const fields = [...addressParts, "country"].map((part) => `destination.${part}`);
  const waiting = sources.suppliers.filter((one) => one.needs_country || isAsked(now, one)).map(({ name }) => name);
  const input = (part: keyof typeof addressFields) => (
    <AnswerInput key={part} name={`destination.${part}`} {...addressFields[part]} />
  );
  return (
    <Disclosure
      summary={`Deliver to an address (${waiting.length > 0 ? "the country is needed" : "optional"})`}
      needed={country !== "" || waiting.length > 0 || fields.some((field) => answers[field] || errors[field])}
    >
      <p className="hint">
        Shipping fees can depend on it. An order that is paid for you goes there, and needs a name and a full address.
      </p>
      <div className="fields wide">
        {addressParts.filter((part) => !isContact(part)).map(input)}
        <Country
          label="Country"
          hint={waiting.length > 0 ? `Shipping from ${list(waiting)} depends on it` : undefined}
        />
        {addressParts.filter(isContact).map(input)}
      </div>
      <WhoIsTold sources={sources} />
    </Disclosure>
  );
}
