import { useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../ui/Button";
import { onEnter } from "../../ui/Field";
import { draft, edit } from "./draft";
import { MarkedInput } from "./Marked";
import { unmark } from "./marks";
import {
  type Column,
  columnsOf,
  mostRows,
  newTermRow,
  rowField,
  rowsOf,
  type TermList,
  type TermRow,
} from "./termRows";

export const entryNames: Record<TermList, string> = { discounts: "discount code", shipping_options: "shipping option" };

const fields: Record<Column, { label: string; example?: string }> = {
  code: { label: "Code", example: "SAVE10" },
  off: { label: "Takes off", example: "10%, or an amount" },
  over: { label: "On orders from (optional)" },
  name: { label: "Way to ship", example: "Express" },
  shipping: { label: "Fee" },
  delivery: { label: "Arrives in", example: "1 day" },
  free_shipping_over: { label: "Free over (optional)" },
};

const allRows = () => draft.get().termRows ?? [];

const focusOn = (row: TermRow, column: Column) => document.getElementsByName(rowField(row, column))[0]?.focus();

interface Props {
  supplier: string;
  list: TermList;
  /** The currency in which its amounts are typed. */
  currency: string;
  /** What its catalog gives, in words. */
  inCatalog?: string;
}

export function ListedTerms({ supplier, list, currency, inCatalog }: Props) {
  const rows = rowsOf(draft.useValue(), supplier, list);
  const addButton = useRef<HTMLButtonElement>(null);
  const columns: readonly Column[] = columnsOf[list];
  const what = entryNames[list];

  const add = () => {
    const row = newTermRow(supplier, list);
    flushSync(() => edit({ termRows: [...allRows(), row] }));
    focusOn(row, columnsOf[list][0]);
  };
  const remove = (row: TermRow) => {
    unmark(...columns.map((column) => rowField(row, column)));
    flushSync(() => edit({ termRows: allRows().filter(({ id }) => id !== row.id) }));
    addButton.current?.focus();
  };
  const change = (row: TermRow, to: TermRow["values"]) =>
    edit({
      termRows: allRows().map((one) => (one.id === row.id ? { ...one, values: { ...one.values, ...to } } : one)),
    });
  // Enter would otherwise rehearse with half a row.
  const goOn = (row: TermRow, column: Column) => {
    const [next, below] = [columns[columns.indexOf(column) + 1], rows[rows.indexOf(row) + 1]];
    if (next) focusOn(row, next);
    else if (below) focusOn(below, columnsOf[list][0]);
    else addButton.current?.focus();
  };
  return (
    <div className="stack tight">
      {inCatalog && (
        <p className="hint">
          The catalog's {what}s are {inCatalog}. Any that you add here replace them all.
        </p>
      )}
      {rows.map((row, i) => (
        <fieldset key={row.id} className="term-row" aria-label={`${what} ${i + 1}`}>
          <div className="given-terms">
            {columns.map((column) => (
              <MarkedInput
                key={column}
                name={rowField(row, column)}
                label={fields[column].label}
                placeholder={fields[column].example ?? currency}
                enterKeyHint="next"
                spellCheck={false}
                value={row.values[column] ?? ""}
                onChange={(value) => change(row, { [column]: value })}
                onKeyDown={onEnter(() => goOn(row, column))}
              />
            ))}
          </div>
          <Button look="quiet" icon="cross" aria-label={`Remove ${what} ${i + 1}`} onClick={() => remove(row)} />
        </fieldset>
      ))}
      {rows.length < mostRows ? (
        <Button ref={addButton} look="quiet" className="more" icon="plus" onClick={add}>
          Add a {what}
        </Button>
      ) : (
        <p className="hint">
          A supplier can have at most {mostRows} {what}s.
        </p>
      )}
    </div>
  );
}
