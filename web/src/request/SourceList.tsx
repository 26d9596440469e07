import { Link } from "wouter";
import type { Problem } from "../api/types";
import { currencyOptions } from "../lib/places";
import { routes } from "../lib/routes";
import { count, list } from "../lib/words";
import { Button } from "../ui/Button";
import { Failure, sayProblem } from "../ui/Failure";
import { Select } from "../ui/Field";
import { Sentences } from "../ui/Sentences";
import { answer, currencyField, draft, dropCatalog, edit } from "./draft";
import { marks, unmarkCatalog } from "./marks";
import { spoken } from "./problems";
import type { Source } from "./sources";
import { dollars } from "./units";

function UnsaidCurrency({ name, currency, dollar }: { name: string; currency: string; dollar: boolean }) {
  return (
    <Select
      label={dollar ? "Its $ means" : "Its prices are in"}
      options={currencyOptions().filter(([code]) => !dollar || dollars.includes(code))}
      value={currency}
      onChange={(code) => {
        answer(currencyField(name), code);
        edit({ ratesAsked: [] });
      }}
    />
  );
}

function SourceRow({
  source: { name, suppliers, unsaid, failure },
  problems,
}: {
  source: Source;
  problems: Problem[];
}) {
  // The source's own choice has a currency added, which is not the person's setting.
  const choice = draft.useValue().catalogs.find(({ stored, url }) => (stored ?? url) === name);
  if (!choice) return null;
  const offers = suppliers.reduce((sum, supplier) => sum + supplier.offers, 0);
  const isFaulty = problems.length > 0 || failure !== undefined;
  const leaveOut = () => {
    unmarkCatalog(name);
    dropCatalog(choice);
  };
  return (
    <li>
      <fieldset
        className="stack tight"
        aria-label={name}
        tabIndex={-1}
        data-marked={problems.length > 0 ? "" : undefined}
      >
        <div className="source">
          <p>
            <strong>{name}</strong>
            {suppliers.length > 0 && (
              <span className="hint">
                {count(offers, "offer")} from {list(suppliers.map((supplier) => supplier.name))}
              </span>
            )}
          </p>
          {unsaid && <UnsaidCurrency name={name} {...unsaid} />}
        </div>
        {problems.length === 0 && <Failure error={failure ?? null} />}
        {problems.length > 0 && (
          <div className="error">
            <Sentences
              of={problems.map((one) =>
                sayProblem({ ...one, file: undefined, line: one.file ? one.line : 0, message: spoken(one.message) }),
              )}
            />
          </div>
        )}
        {isFaulty && (
          <div className="row">
            {choice.stored && (
              <Link className="button" href={`${routes.catalog(name)}&edit=1`}>
                Edit the catalog
              </Link>
            )}
            <Button icon="cross" onClick={leaveOut}>
              Leave it out
            </Button>
          </div>
        )}
      </fieldset>
    </li>
  );
}

/** Lists the request's catalogs, each with the currency that it is read in and with whatever is wrong in it. */
export function SourceList({ sources }: { sources: Source[] }) {
  const { catalogs } = marks.useValue();
  return (
    <ul className="divided">
      {sources.map((source) => (
        <SourceRow key={source.name} source={source} problems={catalogs.get(source.name) ?? []} />
      ))}
    </ul>
  );
}
