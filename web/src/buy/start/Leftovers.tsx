import { count, list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { draft, setItems } from "../request/draft";
import { Awaited } from "./Awaited";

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
