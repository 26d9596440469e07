import { Link } from "wouter";
import type { Problem } from "../../api/types";
import { currencyOptions } from "../../lib/places";
import { count, list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Select } from "../../ui/Field";
import { Failure, sayProblem } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import { CatalogQuestions } from "../catalogs/CatalogQuestions";
import { type Choice, nameOf } from "../catalogs/stored";
import { editorOf } from "../start/UnsavedEdit";
import { answer, chooseCatalog, currencyField, draft, dropCatalog, edit } from "./draft";
import { marks, unmarkCatalog } from "./marks";
import { spoken } from "./problems";
import { currenciesOf, type Source } from "./sources";
import { dollars } from "./units";

function UnsaidCurrency({ choice, currency, dollar }: { choice: Choice; currency: string; dollar: boolean }) {
  const change = (code: string) => {
    if (choice.settings?.currency) chooseCatalog({ ...choice, settings: { ...choice.settings, currency: code } });
    else answer(currencyField(nameOf(choice)), code);
    edit({ ratesAsked: [] });
  };
  return (
    <Select
      label={dollar ? "Its $ means" : "Where it does not say, prices are in"}
      options={currencyOptions().filter(([code]) => !dollar || dollars.includes(code))}
      value={currency}
      onChange={change}
    />
  );
}

function say(problem: Problem): string {
  const [, column] = /^columns\.(.*)/s.exec(problem.field ?? "") ?? [];
  // The chooser below puts the question in full.
  if (column && problem.file) return `It is not clear what the column "${column}" means.`;
  return sayProblem({
    ...problem,
    file: undefined,
    line: problem.file ? problem.line : 0,
    message: spoken(problem.message),
  });
}

function SourceRow({ source, problems }: { source: Source; problems: Problem[] }) {
  const { name, suppliers, unsaid, failure } = source;
  // The source's own choice has a currency added, which is not the person's setting.
  const choice = draft.useValue().catalogs.find((own) => nameOf(own) === name);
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
            {suppliers.some(({ ids_only }) => ids_only) ? (
              <span className="hint">A checkout with no catalog, so items go by its own ids</span>
            ) : (
              suppliers.length > 0 && (
                <span className="hint">
                  {count(offers, "offer")} from {list(suppliers.map((supplier) => supplier.name))}, in{" "}
                  {list(currenciesOf(suppliers))}
                </span>
              )
            )}
          </p>
          {/* A faulty catalog shows all its settings below, and this among them. */}
          {unsaid && !isFaulty && <UnsaidCurrency choice={choice} {...unsaid} />}
        </div>
        {problems.length === 0 && <Failure error={failure ?? null} />}
        {problems.length > 0 && (
          <div className="error">
            <Sentences of={problems.map(say)} />
          </div>
        )}
        {isFaulty && <CatalogQuestions choice={choice} onDone={() => unmarkCatalog(name)} />}
        {isFaulty && (
          <div className="row">
            {choice.stored && (
              <Link className="button" href={editorOf(name)}>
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
