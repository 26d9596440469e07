import { memo, useState } from "react";
import { flushSync } from "react-dom";
import type { Api } from "../../api/types";
import { count, joinFacts, list, unique } from "../../lib/words";
import { Button } from "../../ui/Button";
import { onEnter, Switch } from "../../ui/Field";
import { Icon } from "../../ui/Icon";
import { type Candidate, foldName } from "../matches/offer";
import { type DraftItem, described, draft, quantityKey, setItems } from "./draft";
import { MarkedInput } from "./Marked";
import { unmark, useErrors } from "./marks";
import { OfferPicker } from "./OfferPicker";
import { needsAttention, runnersUp, standingOf, type Ticks } from "./ticks";

interface PreferenceProps {
  id: string;
  position: number;
  /** Its place among the optional items, from 1, and how many there are. */
  rank: number;
  of: number;
  onMove: (id: string, step: -1 | 1) => void;
}

export const moveButton = (id: string, step: number) => `${id}.${step < 0 ? "up" : "down"}`;

/** Says where an optional item stands among the others, and lets it change places with them. */
function Preference({ id, position, rank, of, onMove }: PreferenceProps) {
  return (
    <div className="row">
      <span className="hint" role="status">
        Choice {rank} of {of} optional items
      </span>
      {([-1, 1] as const).map((step) => {
        const [label, last] = step < 0 ? ["Move up", 1] : ["Move down", of];
        return (
          <Button
            key={step}
            look="quiet"
            name={moveButton(id, step)}
            aria-label={`${label} item ${position}`}
            disabled={rank === last}
            onClick={() => onMove(id, step)}
          >
            {label}
          </Button>
        );
      })}
    </div>
  );
}

interface Props {
  item: DraftItem;
  position: number;
  /** The position of an earlier item with the same name. */
  repeats?: number;
  /** Absent while they are being looked for. */
  candidates?: Candidate[];
  ticks?: Ticks;
  catalogs: Api["CatalogChoice"][];
  /** In a long list, an item that needs no attention takes one line. */
  folds: boolean;
  /** Whether the request makes several of its list. */
  multiplied: boolean;
  /** For an optional item, its place among the optional ones, from 1, and how many those are. */
  rank: number;
  optionals: number;
  onMove: (id: string, step: -1 | 1) => void;
  onRemove: (id: string) => void;
  onEnter: (id: string) => void;
}

/** What a list said of an item besides its name and quantity. */
function notesOn(item: DraftItem): string {
  const { description, references = [], any_of = [] } = described(item);
  return joinFacts(description, list(references, 6), any_of.length > 0 && `or ${list(any_of, 3)}`);
}

function Offers({ item: { id, name }, candidates, ticks, catalogs, folds }: Props & { candidates: Candidate[] }) {
  const [isHeldOpen, holdOpen] = useState(false);
  const error = useErrors()[`${id}.item`];
  const standing = standingOf(ticks, candidates);
  if (folds && !isHeldOpen && !error && !needsAttention(standing)) {
    const { ticked } = standing;
    const others = runnersUp(name, standing, candidates).map(({ supplier }) => supplier);
    return (
      <button
        type="button"
        className="collapsed"
        onClick={({ currentTarget: { parentElement: row } }) => {
          flushSync(() => holdOpen(true));
          row?.querySelector<HTMLElement>(".picker input")?.focus();
        }}
      >
        <Icon name="check" />
        <span>
          {count(ticked.length, "offer")}, from {list(unique(ticked.map(({ supplier }) => supplier)))}
          {others.length > 0 && `; nothing is ticked from ${list(others)}`}
        </span>{" "}
        <span className="change">
          Change<span className="unseen"> the offers for {name}</span>
        </span>
      </button>
    );
  }
  return (
    // It must not collapse while somebody is using it.
    <div onChange={() => holdOpen(true)} onFocusCapture={() => holdOpen(true)}>
      <OfferPicker id={id} name={name} candidates={candidates} standing={standing} catalogs={catalogs} />
    </div>
  );
}

export const ItemRow = memo(function ItemRow(props: Props) {
  const { item, position, repeats, candidates, rank, optionals, onMove, onRemove } = props;
  const counted = quantityKey(item, props.multiplied);
  const listError = useErrors().items;
  const change = (to: Partial<DraftItem>) => {
    unmark("items");
    setItems(draft.get().items.map((other) => (other.id === item.id ? { ...other, ...to } : other)));
  };
  const onKeyDown = onEnter(() => props.onEnter(item.id));
  return (
    <li className="item stack tight">
      <div className="wanted">
        <MarkedInput
          name={`${item.id}.item`}
          label={`Item ${position}`}
          placeholder="What you call it"
          hint={notesOn(item)}
          maxLength={500}
          value={item.name}
          error={position === 1 ? listError : undefined}
          onChange={(name) => change({ name })}
          onKeyDown={onKeyDown}
        />
        <MarkedInput
          name={`${item.id}.quantity`}
          label="How many"
          inputMode="numeric"
          value={item[counted] ?? ""}
          onChange={(quantity) => change({ [counted]: quantity })}
          onKeyDown={onKeyDown}
        />
        <Switch
          label={
            <span>
              Optional<span className="unseen">: item {position}</span>
            </span>
          }
          on={item.optional ?? false}
          onChange={(optional) => {
            unmark(`${item.id}.item`);
            change({ optional });
          }}
        />
        <Button look="quiet" icon="cross" aria-label={`Remove item ${position}`} onClick={() => onRemove(item.id)} />
      </div>
      {optionals > 1 && <Preference id={item.id} position={position} rank={rank} of={optionals} onMove={onMove} />}
      {repeats ? (
        <p className="hint">Item {repeats} has this name too. The two are added up, and share its offers.</p>
      ) : (
        candidates && <Offers key={foldName(item.name)} {...props} candidates={candidates} />
      )}
    </li>
  );
});
