import { useMutation } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, call } from "../../api/client";
import { routes } from "../../lib/routes";
import { count } from "../../lib/words";
import { pageRemedy, pageWords } from "../../ui/advice";
import { Button } from "../../ui/Button";
import { TextArea } from "../../ui/Field";
import { Failure, Notice } from "../../ui/Notice";
import { Sentences } from "../../ui/Sentences";
import { Disclosure } from "./Disclosure";
import { draft, edit, setList } from "./draft";
import { unmark, useErrors } from "./marks";

const source = "pasted list";

/** The text stays in its box so that a bad line can be fixed there. Reading it again replaces its items. */
export function PasteList() {
  const { pasted, pastedRead, items } = draft.useValue();
  const error = useErrors().pasted;
  const read = useMutation({
    mutationFn: (text: string) => call(api.POST("/api/lists", { body: { text } })),
    onSuccess: (list, text) => {
      if (list.questions.length > 0) return;
      unmark("items", "pasted");
      setList(source, list);
      edit({ pastedRead: list.skipped.some(({ faulty }) => faulty) ? undefined : text });
    },
  });
  const question = read.data?.questions[0];
  const replaces = items.filter((item) => item.source === source).length;
  return (
    <Disclosure summary="Paste a list instead" needed={Boolean(error) || (pasted !== "" && pasted !== pastedRead)}>
      <TextArea
        label="Your list"
        placeholder={"1 tent\n2 lanterns"}
        hint="One thing a line, or rows from a spreadsheet."
        value={pasted}
        error={error}
        onChange={(pasted) => {
          unmark("pasted");
          edit({ pasted });
        }}
      />
      <div className="row">
        <Button disabled={!pasted.trim()} busy={read.isPending} onClick={() => read.mutate(pasted)}>
          Use this list
        </Button>
        {replaces > 0 && <span className="hint">It replaces the {count(replaces, "item")} pasted before.</span>}
      </div>
      <Failure error={read.error} />
      {question && (
        <Notice tone="warn" title="Nothing was added, since a column is not understood.">
          <p>
            {pageWords(question.message)} Change its heading, or choose its meaning under{" "}
            <Link href={`${routes.start}#own`}>Paste a table</Link>.
          </p>
        </Notice>
      )}
      {read.data && !question && (
        <Notice
          tone={read.data.skipped.length > 0 ? "warn" : "good"}
          title={`The list gave ${count(read.data.items.length, "item")}.`}
        >
          <Sentences
            of={[
              ...read.data.skipped.map(
                ({ text, reason, remedy }) => `Skipped “${text}”. ${reason} ${pageRemedy(remedy)}`,
              ),
              ...read.data.warnings.map(pageWords),
            ]}
          />
        </Notice>
      )}
    </Disclosure>
  );
}
