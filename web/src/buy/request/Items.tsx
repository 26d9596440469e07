import { useCallback, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import type { Api } from "../../api/types";
import { list, number, unique } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Checkbox } from "../../ui/Field";
import { useFirst } from "../../ui/Sentences";
import { foldName } from "../matches/offer";
import { Disclosure } from "./Disclosure";
import { draft, isBlank, isMultiplied, moveOptional, newItem, setItems } from "./draft";
import { ItemRow, moveButton } from "./ItemRow";
import { AnswerInput } from "./Marked";
import { MatchBar } from "./MatchBar";
import { unmark, useErrors } from "./marks";
import { PasteList } from "./PasteList";
import type { Proposals } from "./proposals";
import type { Sources } from "./sources";
import { type Matched, needsAttention, ticksAmong, ticksOf } from "./ticks";

/** A list of up to this many items shows all their offers. */
const mostUnfolded = 6;
const firstShown = 50;

/** Lets rows be added, moved and removed, and puts the focus where typing goes on. */
function useRows() {
  // A row that has been pointed at is shown, however far down a long list it is.
  const [pinned, setPinned] = useState<string[]>([]);
  const focus = useCallback((id = "") => {
    flushSync(() => setPinned((ids) => [...ids, id]));
    document.getElementsByName(`${id}.item`)[0]?.focus();
  }, []);
  const add = useCallback(() => {
    const item = newItem();
    setItems([...draft.get().items, item]);
    focus(item.id);
  }, [focus]);
  const remove = useCallback(
    (id: string) => {
      const shown = [...document.querySelectorAll<HTMLInputElement>('.wanted [name$=".item"]')];
      const at = shown.findIndex(({ name }) => name === `${id}.item`);
      const neighbour = (shown[at + 1] ?? shown[at - 1])?.name.replace(/\.item$/, "");
      unmark(`${id}.item`, `${id}.quantity`, "items");
      setItems(draft.get().items.filter((item) => item.id !== id));
      focus(neighbour ?? draft.get().items[0]?.id);
    },
    [focus],
  );
  const next = useCallback(
    (id: string) => {
      const { items } = draft.get();
      const [own, following] = items.slice(items.findIndex((item) => item.id === id));
      if (following) focus(following.id);
      else if (own && !isBlank(own)) add();
    },
    [focus, add],
  );
  const move = useCallback((id: string, step: -1 | 1) => {
    flushSync(() => {
      setPinned((ids) => [...ids, id]);
      moveOptional(id, step);
    });
    // At either end the button that was pressed is disabled, so the other one takes the focus.
    const buttons = [step, -step].map((way) => document.getElementsByName(moveButton(id, way))[0]);
    buttons.find((button) => button?.matches(":enabled"))?.focus();
  }, []);
  return { pinned, setPinned, add, remove, next, move };
}

/** Keeps one array while its content is the same, so that rows are not drawn again for each key that is typed elsewhere. */
function useCatalogChoices({ all }: Sources): Api["CatalogChoice"][] {
  const text = JSON.stringify(all.map(({ choice }) => choice));
  return useMemo(() => JSON.parse(text), [text]);
}

interface Props {
  sources: Sources;
  proposals: Proposals;
  matched: Matched[];
}

export function Items({ sources, proposals, matched }: Props) {
  const now = draft.useValue();
  const { items } = now;
  const errors = useErrors();
  const catalogs = useCatalogChoices(sources);
  const rows = useRows();

  // The filter holds the items that needed attention when it was switched on, so that none vanishes while it is being mended.
  const [only, setOnly] = useState<string[]>();
  const wanting = matched.filter(needsAttention).map(({ item }) => item.id);
  const [first, more] = useFirst(only ? items.filter(({ id }) => only.includes(id)) : items, firstShown);
  const faulty = items.filter(({ id }) => errors[`${id}.item`] || errors[`${id}.quantity`]).map(({ id }) => id);
  const shown = new Set([...first.map(({ id }) => id), ...rows.pinned]);
  if (faulty.some((id) => !shown.has(id))) rows.setPinned([...rows.pinned, ...faulty]);

  const names = items.map(({ name }) => foldName(name));
  const repeated = unique(names.filter((name, i) => name && names.indexOf(name) < i));
  const optional = items.filter((item) => item.optional);
  const isLong = items.length > mostUnfolded;
  return (
    <>
      <MatchBar matched={matched} proposals={proposals}>
        {isLong && repeated.length > 0 && <p>Listed more than once, and so added up: {list(repeated)}.</p>}
        {(only || (isLong && wanting.length > 0)) && (
          <Checkbox
            on={Boolean(only)}
            onChange={(on) => {
              setOnly(on ? wanting : undefined);
              rows.setPinned([]);
            }}
          >
            Show only those that need attention ({number(wanting.length)})
          </Checkbox>
        )}
      </MatchBar>
      <ol className={isLong ? "items long" : "items"}>
        {items.map((item, i) => {
          if (!shown.has(item.id)) return null;
          const name = names[i] ?? "";
          const firstAt = names.indexOf(name);
          return (
            <ItemRow
              key={item.id}
              item={item}
              position={i + 1}
              repeats={name && firstAt < i ? firstAt + 1 : undefined}
              candidates={proposals.candidates.get(name)}
              ticks={ticksAmong(ticksOf(now, name), sources.known)}
              catalogs={catalogs}
              folds={isLong}
              multiplied={isMultiplied(now)}
              rank={optional.indexOf(item) + 1}
              optionals={item.optional ? optional.length : 0}
              onMove={rows.move}
              onRemove={rows.remove}
              onEnter={rows.next}
            />
          );
        })}
      </ol>
      {more}
      {optional.length > 0 && (
        <p className="hint">
          As many optional items are bought as fit the budget and the deadline. Those listed first are preferred.
        </p>
      )}
      <Button className="more" icon="plus" onClick={rows.add}>
        Add an item
      </Button>
      <div>
        <PasteList />
        <Disclosure
          summary="Making several of one thing?"
          needed={Boolean(now.answers.times || errors.times) || items.some(({ listed }) => listed?.references)}
        >
          <AnswerInput
            name="times"
            label="Make this many"
            placeholder="1"
            inputMode="numeric"
            className="short"
            hint={
              items.some(({ perBoard }) => perBoard)
                ? "Left empty, the list's own totals count. Otherwise the quantities above are for one, and are multiplied by it"
                : "Every quantity above is multiplied by it, as for a bill of materials"
            }
          />
        </Disclosure>
      </div>
    </>
  );
}
