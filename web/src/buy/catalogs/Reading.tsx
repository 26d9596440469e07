import type { Api } from "../../api/types";
import { count, list } from "../../lib/words";
import { pageRemedy, pageWords } from "../../ui/advice";
import { Sentences } from "../../ui/Sentences";

interface NotesProps {
  warnings: string[];
  /** How many rows were skipped, of which the sentences may describe only the first. */
  skipped: number;
  sentences: string[];
  open?: boolean;
}

function Notes({ warnings, skipped, sentences, open }: NotesProps) {
  return (
    <div className="stack tight hint">
      <Sentences of={warnings.map(pageWords)} first={3} />
      {skipped > 0 && (
        <details open={open}>
          <summary>{count(skipped, "row")} skipped</summary>
          <Sentences of={sentences} first={3} />
        </details>
      )}
    </div>
  );
}

const saySkipped = (line: number, what: string | undefined, reason: string, remedy?: string) =>
  `Line ${line}${what ? `, ${what}` : ""}: ${pageWords(reason)} ${pageRemedy(remedy)}`;

/** Says what was read from a shopping list. The skipped lines are those to mention. */
export function ListReading({ list: { items, warnings, skipped } }: { list: Api["ShoppingList"] }) {
  return (
    <>
      <p role="status">
        A shopping list of <strong>{count(items.length, "item")}</strong>
        {items.length > 0 && `: ${list(items.map(({ item }) => item))}`}.
      </p>
      <Notes
        warnings={warnings}
        skipped={skipped.length}
        sentences={skipped.map(({ line, text, reason, remedy }) => saySkipped(line, text, reason, remedy))}
        open={skipped.some(({ faulty }) => faulty)}
      />
    </>
  );
}

export function Reading({ view }: { view: Api["CatalogView"] }) {
  if (view.list) return <ListReading list={view.list} />;
  const shop = view.suppliers.find(({ ids_only }) => ids_only);
  if (shop) {
    return (
      <p role="status">
        {shop.name} has <strong>a checkout and no catalog</strong>. On the next screen, name each item by the shop's own
        id for it. When you rehearse, the shop is asked for its prices and shipping.
      </p>
    );
  }
  const { offers, available, skipped } = view.totals;
  return (
    <>
      <p role="status">
        Read <strong>{count(offers, "offer")}</strong>
        {view.suppliers.length > 0 && ` from ${list(view.suppliers.map(({ name }) => name))}`}
        {available < offers && `, ${count(offers - available, "is", "are")} sold out`}.
      </p>
      <Notes
        warnings={view.warnings}
        skipped={skipped}
        sentences={view.skipped.map(({ line, item, reason, remedy }) => saySkipped(line, item, reason, remedy))}
        open={view.skipped.some(({ faulty }) => faulty)}
      />
    </>
  );
}
