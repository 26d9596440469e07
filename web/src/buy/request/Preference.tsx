import { Button } from "../../ui/Button";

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
