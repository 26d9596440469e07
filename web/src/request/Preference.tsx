import { Button } from "../ui/Button";

interface Props {
  id: string;
  position: number;
  /** Its place among the optional items, from 1, and how many there are. */
  rank: number;
  of: number;
  onMove: (id: string, step: -1 | 1) => void;
}

/** The name of the button that moves an optional item. */
export const moveButton = (id: string, step: number) => `${id}.${step < 0 ? "up" : "down"}`;

/** Says where an optional item stands among the others, and lets it change places with them. */
export function Preference({ id, position, rank, of, onMove }: Props) {
  return (
    <div className="row">
      <span className="hint" role="status">
        Choice {rank} of {of} optional items
      </span>
      <Button
        look="quiet"
        name={moveButton(id, -1)}
        aria-label={`Move up item ${position}`}
        disabled={rank === 1}
        onClick={() => onMove(id, -1)}
      >
        Move up
      </Button>
      <Button
        look="quiet"
        name={moveButton(id, 1)}
        aria-label={`Move down item ${position}`}
        disabled={rank === of}
        onClick={() => onMove(id, 1)}
      >
        Move down
      </Button>
    </div>
  );
}
