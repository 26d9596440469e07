import { countryOptions } from "../lib/places";
import { Select } from "../ui/Field";
import { addressParts } from "./build";
import { Disclosure } from "./Disclosure";
import { draft, edit } from "./draft";
import { AnswerInput } from "./Marked";
import { unmark, useErrors } from "./marks";

const parts = {
  name: { label: "Name", autoComplete: "shipping name" },
  street: { label: "Street", autoComplete: "shipping address-line1" },
  city: { label: "City", autoComplete: "shipping address-level2" },
  region: { label: "State or region", autoComplete: "shipping address-level1" },
  postal_code: { label: "Postal code", autoComplete: "shipping postal-code" },
};

export function Address() {
  const { country, answers } = draft.useValue();
  const errors = useErrors();
  const fields = [...addressParts, "country"].map((part) => `destination.${part}`);
  const isAskedFor = Object.values(errors).some((error) => error?.includes("under Deliver to"));
  return (
    <Disclosure
      summary="Deliver to an address (optional)"
      needed={country !== "" || isAskedFor || fields.some((field) => answers[field] || errors[field])}
    >
      <p className="hint">Shipping fees can depend on it, and an order that is placed for you goes there.</p>
      <div className="fields wide">
        {addressParts.map((part) => (
          <AnswerInput key={part} name={`destination.${part}`} {...parts[part]} />
        ))}
        <Select
          label="Country"
          autoComplete="shipping country"
          options={[["", "No country given"], ...countryOptions()]}
          value={country}
          error={errors["destination.country"]}
          onChange={(country) => {
            unmark("destination.country");
            edit({ country });
          }}
        />
      </div>
    </Disclosure>
  );
}
