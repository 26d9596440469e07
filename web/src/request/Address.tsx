import { countryOptions } from "../lib/places";
import { list } from "../lib/words";
import { Select } from "../ui/Field";
import { addressParts } from "./build";
import { Disclosure } from "./Disclosure";
import { draft, edit } from "./draft";
import { AnswerInput } from "./Marked";
import { unmark, useErrors } from "./marks";
import type { Sources } from "./sources";

const parts = {
  name: { label: "Name", autoComplete: "shipping name" },
  street: { label: "Street", autoComplete: "shipping address-line1" },
  city: { label: "City", autoComplete: "shipping address-level2" },
  region: { label: "State or region", autoComplete: "shipping address-level1" },
  postal_code: { label: "Postal code", autoComplete: "shipping postal-code" },
};

/** Chooses the country that the orders go to. */
export function Country({ label, hint }: { label: string; hint?: string }) {
  const { country } = draft.useValue();
  return (
    <Select
      label={label}
      hint={hint}
      autoComplete="shipping country"
      options={[["", "No country given"], ...countryOptions()]}
      value={country}
      error={useErrors()["destination.country"]}
      onChange={(country) => {
        unmark("destination.country");
        edit({ country });
      }}
    />
  );
}

export function Address({ sources: { suppliers } }: { sources: Sources }) {
  const { country, answers } = draft.useValue();
  const errors = useErrors();
  const fields = [...addressParts, "country"].map((part) => `destination.${part}`);
  const waiting = suppliers.filter(({ needs_country }) => needs_country).map(({ name }) => name);
  return (
    <Disclosure
      summary={`Deliver to an address (${waiting.length > 0 ? "the country is needed" : "optional"})`}
      needed={country !== "" || waiting.length > 0 || fields.some((field) => answers[field] || errors[field])}
    >
      <p className="hint">Shipping fees can depend on it, and an order that is placed for you goes there.</p>
      <div className="fields wide">
        {addressParts.map((part) => (
          <AnswerInput key={part} name={`destination.${part}`} {...parts[part]} />
        ))}
        <Country
          label="Country"
          hint={waiting.length > 0 ? `Shipping from ${list(waiting)} depends on it` : undefined}
        />
      </div>
    </Disclosure>
  );
}
