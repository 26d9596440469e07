import { useRun } from "../../api/runs";
import { sayParts, sayShops } from "../request/WhoIsTold";

/** Says, beside a button that accepts a run or rehearses it again, which shops that will give the address to. */
export function AsksAgain({ run }: { run: string }) {
  const told = useRun(run).data?.told;
  if (!told) return null;
  return (
    <p className="hint">
      This asks {sayShops(told.shops)} for a quote again. {sayParts(told.parts, told.shops.length)}
    </p>
  );
}
