import { useState } from "react";
import type { Api } from "../../api/types";
import { count, list } from "../../lib/words";
import { pageWords } from "../../ui/advice";
import { Button } from "../../ui/Button";
import { Form, Input } from "../../ui/Field";
import { Notice } from "../../ui/Notice";
import { useFirst } from "../../ui/Sentences";
import { type ChosenList, leaveLinesOut, mendLine } from "../catalogs/inRequest";
import { draft, setItems } from "../request/draft";
import { Awaited } from "./Awaited";

/** Guesses the item that a line meant, by leaving out the quantity that its reason quotes as unreadable. */
function itemOf({ text, reason }: Api["SkippedLine"]): string {
  const quantity = /quantity "([^"]+)"/.exec(reason)?.[1];
  return quantity ? ` ${text} `.replace(` ${quantity} `, " ").trim() : text;
}

function FaultyLine({ name, line }: { name: string; line: Api["SkippedLine"] }) {
  const [item, setItem] = useState(itemOf(line));
  const [quantity, setQuantity] = useState("");
  const [tried, setTried] = useState(false);
  const errors = {
    item: item.trim() ? undefined : "Name what is needed.",
    quantity: /^\s*[1-9]\d*\s*$/.test(quantity) ? undefined : "Give a whole number.",
  };
  const submit = () => {
    setTried(true);
    if (!errors.item && !errors.quantity) mendLine(name, line, item.trim(), quantity.trim());
  };
  return (
    <Form className="stack tight" aria-label={`Line ${line.line} of ${name}`} onSubmit={submit}>
      <p>
        Line {line.line}: {pageWords(line.reason)}
      </p>
      <div className="faulty-line">
        <Input label="What is needed" error={tried ? errors.item : undefined} value={item} onChange={setItem} />
        <Input
          label="Number needed"
          inputMode="numeric"
          error={tried ? errors.quantity : undefined}
          value={quantity}
          onChange={setQuantity}
        />
        <div className="row">
          <Button type="submit">Add it</Button>
          <Button look="quiet" onClick={() => leaveLinesOut(name, [line])}>
            Leave it out
          </Button>
        </div>
      </div>
    </Form>
  );
}

/** Holds the lines of a list that gave no item, until each is mended or left out. */
export function FaultyLines({ list: { name, faulty } }: { list: ChosenList }) {
  const [shown, more] = useFirst(faulty, 3, 20);
  if (faulty.length === 0) return null;
  const title = `${count(faulty.length, "line")} of ${name} could not be read, and will not be bought.`;
  return (
    <Awaited>
      <Notice tone="warn" title={title}>
        <div className="stack">
          {shown.map((line) => (
            <FaultyLine key={`${line.line} ${line.text}`} name={name} line={line} />
          ))}
          {more}
          {faulty.length > 1 && (
            <Button className="more" onClick={() => leaveLinesOut(name, faulty)}>
              Leave them all out
            </Button>
          )}
        </div>
      </Notice>
    </Awaited>
  );
}

/** Asks whether to keep a reopened request's items that a newer list does not have. */
export function Leftovers({ name }: { name: string }) {
  const { items } = draft.useValue();
  const left = items.filter(({ missingFrom }) => missingFrom === name);
  if (left.length === 0) return null;
  const them = left.length === 1 ? "it" : "them";
  const keep = () => setItems(items.map((item) => (left.includes(item) ? { ...item, missingFrom: undefined } : item)));
  const names = left.map((item) => item.name);
  return (
    <Awaited>
      <Notice tone="warn" title={`The earlier request has ${count(left.length, "item")} that ${name} does not.`}>
        <p>{list(names, 30)}.</p>
        <div className="row">
          <Button onClick={() => setItems(items.filter((item) => !left.includes(item)))}>Remove {them}</Button>
          <Button onClick={keep}>Keep {them}</Button>
        </div>
      </Notice>
    </Awaited>
  );
}
