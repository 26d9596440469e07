import { useState } from "react";
import type { Api } from "../../api/types";
import { count } from "../../lib/words";
import { pageWords } from "../../ui/advice";
import { Button } from "../../ui/Button";
import { Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { useFirst } from "../../ui/Sentences";
import { type ChosenList, leaveLinesOut, mendLine } from "../catalogs/inRequest";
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
