import "./catalogs.css";
import { keepPreviousData, queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useRef, useState } from "react";
import { cache } from "../../api/cache";
import { isRefusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { count } from "../../lib/words";
import { pageWords } from "../../ui/advice";
import { Button } from "../../ui/Button";
import { optionsOf, Radios, Select } from "../../ui/Field";
import { Loaded, TryAgain } from "../../ui/Loaded";
import { Failure, Notice } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import type { Target } from "./stored";
import { previewTable, rememberLayout, type Said, type Table, type TableKind } from "./tables";

type Preview = Api["TablePreview"];
type Question = Api["ColumnQuestion"];

const kinds = [
  ["catalog", "A supplier's prices"],
  ["list", "A list of what I need"],
] as const;

const countOf = ({ kind, count: n }: Preview) => count(n, kind === "list" ? "item" : "offer");

interface ColumnProps {
  preview: Preview;
  column: Api["ColumnView"];
  /** What the person chose, if anything. */
  answer?: string;
  /** What was asked of the column, even if it has been answered since. */
  question?: Question;
  /** The id of the sentence that asks. */
  askedAt?: string;
  /** The preview is still that of the other kind of table, whose meanings no longer apply. */
  stale: boolean;
  onAnswer: (meaning: string) => void;
}

/** One column: its heading, a choice of what it means, and its first cells. */
function Column({ preview, column, answer, question, askedAt, stale, onAnswer }: ColumnProps) {
  const meanings = preview.meanings[preview.kind].map(({ name, label }) => [name, label] as const);
  const likely = [...new Set([...(question?.choices ?? []), "ignore"])].flatMap((choice) =>
    meanings.filter(([name]) => name === choice),
  );
  const value = answer ?? (column.question ? "" : column.meaning);
  const firstCells = preview.rows.map((row) => row[preview.columns.indexOf(column)] ?? "");
  const cells = firstCells.some(Boolean) ? firstCells : (question?.samples ?? firstCells);
  const look = { "": "asked", ignore: "unused" }[value];
  return (
    <div className={["chooser-column", look].filter(Boolean).join(" ")}>
      <Select
        label={column.key}
        aria-describedby={askedAt}
        disabled={stale}
        options={value === "" ? [["", "What does it mean?"]] : []}
        value={value}
        onChange={onAnswer}
      >
        {question && <optgroup label="Likely">{optionsOf(likely)}</optgroup>}
        {question ? (
          <optgroup label="Others">{optionsOf(meanings.filter((one) => !likely.includes(one)))}</optgroup>
        ) : (
          optionsOf(meanings)
        )}
      </Select>
      <ul aria-label={`First cells under ${column.key}`}>
        {[...cells.slice(0, 4).entries()].map(([row, cell]) => (
          <li key={row} title={cell}>
            {cell}
          </li>
        ))}
      </ul>
    </div>
  );
}

function unready(preview: Preview): string | undefined {
  const open = preview.columns.find(({ question }) => question);
  if (open) return `Choose what "${open.key}" means. If it does not matter, choose "Not needed".`;
  if (preview.count > 0) return undefined;
  return preview.kind === "list"
    ? "No item can be read this way. Choose the column that says what is needed."
    : "No offer can be read this way. Choose the column with the product's name, and the one with its price.";
}

const noColumns = <p className="hint">This file is not read by its columns, so there are none to choose.</p>;

interface Props {
  table: Table;
  /** Is called once the answers are remembered. */
  onDone: () => unknown;
  /** Closes the chooser, where it can be closed. */
  onCancel?: () => void;
  /** Says that the file could not be read as it is. */
  unread?: boolean;
  /** What to show for a file that is not a table. */
  otherwise?: ReactNode;
}

/** Shows a table with a choice over each column, and remembers the answers for every file with its headings. */
export function ColumnChooser({ table, onDone, onCancel, unread, otherwise = noColumns }: Props) {
  const id = useId();
  const panel = useRef<HTMLFieldSetElement>(null);
  const [said, setSaid] = useState<Said>({});
  // A question leaves the preview once it is answered, and stays here so that nothing moves under the pointer.
  const [answered, setAnswered] = useState<Partial<Record<string, Question>>>({});
  const query = queryOptions({
    queryKey: ["preview", id, said],
    queryFn: () => previewTable(table, said),
    gcTime: 0,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const previewed = useQuery({ ...query, placeholderData: keepPreviousData });
  const saving = useMutation({
    mutationFn: async () => {
      const preview = await cache.fetchQuery(query);
      const why = unready(preview);
      if (why) throw new Error(why);
      if (said.kind) await rememberLayout(preview);
      await onDone();
    },
    onError: () => panel.current?.querySelector<HTMLElement>(".asked select")?.focus(),
  });
  const say = (next: Said, questions: typeof answered) => {
    saving.reset();
    setSaid(next);
    setAnswered(questions);
  };
  const draw = (preview: Preview) => {
    if (preview.headings.length === 0) return otherwise;
    const kind = said.kind ?? preview.kind;
    const questionOf = ({ key, question }: Api["ColumnView"]) => question ?? answered[key];
    const asked = preview.columns.filter(questionOf);
    const open = asked.filter(({ question }) => question).length;
    const answer = (column: Api["ColumnView"], meaning: string) =>
      say(
        { kind, columns: { ...said.columns, [column.key]: meaning } },
        { ...answered, [column.key]: questionOf(column) },
      );
    return (
      <fieldset ref={panel} className="chooser stack" aria-label="Columns">
        {unread && asked.length === 0 && (
          <Notice tone="warn" title="This table could not be read as it is. Say what its columns mean." />
        )}
        {asked.length > 0 && (
          <Notice
            tone={open > 0 ? "warn" : "good"}
            title={
              open > 0 ? `${count(open, "column needs", "columns need")} your answer.` : "Every question is answered."
            }
          >
            {asked.map((column) => (
              <p key={column.key} id={`${id}-${preview.columns.indexOf(column)}`}>
                {questionOf(column)?.message}
              </p>
            ))}
          </Notice>
        )}
        <Radios<TableKind>
          inline
          legend="This table is"
          options={kinds}
          value={kind}
          onChange={(other) => say({ kind: other }, {})}
        />
        <div className="chooser-columns">
          {preview.columns.map((column, i) => (
            <Column
              key={column.key}
              preview={preview}
              column={column}
              answer={said.columns?.[column.key]}
              question={questionOf(column)}
              askedAt={questionOf(column) && `${id}-${i}`}
              stale={kind !== preview.kind}
              onAnswer={(meaning) => answer(column, meaning)}
            />
          ))}
        </div>
        <div className="stack tight" role="status" aria-busy={previewed.isFetching}>
          <p>
            Read this way, it has <strong>{countOf(preview)}</strong>.
          </p>
          <Sentences
            first={3}
            of={preview.problems.map(({ line, message }) =>
              line ? `Line ${line}: ${pageWords(message)}` : pageWords(message),
            )}
          />
        </div>
        <Failure error={saving.error} />
        <div className="row">
          <Button look="primary" action={saving}>
            Use these columns
          </Button>
          {onCancel && (
            <Button look="quiet" onClick={onCancel}>
              Cancel
            </Button>
          )}
          <span className="hint">Your answers will serve every file with these headings.</span>
        </div>
      </fieldset>
    );
  };
  return (
    <Loaded query={previewed} what="its columns">
      {draw}
    </Loaded>
  );
}

interface UnstoredProps {
  file: Blob;
  target: Target;
  error: Error;
  /** Tries to store the file again. */
  onRetry: () => unknown;
}

/** Says why a file was not stored. If it is a table that was not understood, its columns can be chosen. */
export function Unstored({ file, target: { name, settings }, error, onRetry }: UnstoredProps) {
  if (isRefusal(error, "invalid_input"))
    return (
      <ColumnChooser unread table={{ file, name, settings }} otherwise={<Failure error={error} />} onDone={onRetry} />
    );
  return <Failure error={error}>{!isRefusal(error, "limit_exceeded") && <TryAgain onClick={onRetry} />}</Failure>;
}
