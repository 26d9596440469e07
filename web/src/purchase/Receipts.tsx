import "./purchase.css";
import type { Api } from "../api/types";
import { Permitted } from "../auth/Permitted";
import { Choices } from "../decision/Choices";
import { type Denominated, money } from "../lib/money";
import { wallTime } from "../lib/time";
import { sayQuantity } from "../lib/words";
import { Badge, type Look } from "../ui/Badge";
import { Notice } from "../ui/Notice";
import { useFirst } from "../ui/Sentences";
import { WebLink } from "../ui/WebLink";
import { Settle } from "./Settle";

const looks: Record<Api["Receipt"]["outcome"], Look> = {
  applied: { word: "Paid", tone: "good", icon: "check" },
  held: { word: "Held", tone: "warn", icon: "pause" },
  undone: { word: "Undone", tone: "plain", icon: "again" },
  conflict: { word: "Conflict", tone: "bad", icon: "alert" },
  handed_over: { word: "Handed to you", tone: "warn", icon: "out" },
  unknown: { word: "Unknown", tone: "bad", icon: "question" },
};

interface ComparedProps {
  of: Pick<Api["Receipt"], "predicted" | "actual" | "reserved">;
  currency: Denominated;
}

function Compared({ of: { predicted, actual, reserved }, currency }: ComparedProps) {
  return (
    <table className="compared">
      <thead>
        <tr>
          <td />
          <th scope="col">Predicted</th>
          <th scope="col">Actual</th>
        </tr>
      </thead>
      <tbody>
        <tr>
          <th scope="row">Spend</th>
          <td>{money(predicted.spend, currency)}</td>
          <td>
            {reserved
              ? `${money(actual.spend, currency)}, and perhaps ${money(reserved, currency)}`
              : money(actual.spend, currency)}
          </td>
        </tr>
        <tr>
          <th scope="row">Promised</th>
          <td>{predicted.arrival ? wallTime(predicted.arrival) : "No date"}</td>
          <td>{actual.arrival ? wallTime(actual.arrival) : "No date"}</td>
        </tr>
      </tbody>
    </table>
  );
}

function Receipt({ one, all }: { one: Api["Receipt"]; all: Api["Receipts"] }) {
  const [goods, more] = useFirst(one.goods, 10);
  const { outcome, supplier } = one;
  const placed = outcome !== "held" && outcome !== "undone";
  return (
    <li className="card stack tight">
      <div className="row spread">
        <h3>Order from {supplier}</h3>
        <Badge {...looks[outcome]} />
      </div>
      <p>{one.says}</p>
      <Choices of={one.reason === "code_refused" ? { shipping_option: one.shipping_option } : one} />
      <ul className="sentences">
        {goods.map(({ item, offer, title, url, ...amount }) => (
          <li key={JSON.stringify([item, offer])}>
            {sayQuantity(amount)} × <WebLink href={url}>{title ?? offer}</WebLink>
          </li>
        ))}
      </ul>
      {more}
      <Compared of={one} currency={all} />
      {one.link && !all.dry_run && (
        <p>
          <WebLink href={one.link}>
            {outcome === "handed_over" ? `Finish and pay at ${supplier}` : `See it at ${supplier}`}
          </WebLink>
        </p>
      )}
      {one.ref && placed && !all.dry_run && (
        <p className="hint">
          {supplier} knows it as <code>{one.ref}</code>
        </p>
      )}
      {outcome === "unknown" && !all.dry_run && (
        <Permitted to="apply" act="settle this. Pass this page's link to somebody who may">
          <Settle one={one} all={all} />
        </Permitted>
      )}
    </li>
  );
}

/** What became of each order of a finished purchase, with predicted beside actual. */
export function Receipts({ of: all }: { of: Api["Receipts"] }) {
  return (
    <div className="stack">
      <Notice
        tone={all.dry_run ? "plain" : all.bought ? "good" : "warn"}
        title={all.dry_run ? "A dry run: no shop was reached, and nothing was paid." : all.says}
      >
        {all.dry_run && <p>In the sandbox: {all.says}</p>}
        {all.receipts.length !== 1 && <Compared of={all} currency={all} />}
      </Notice>
      <ol className="stack" aria-label="Receipts">
        {all.receipts.map((one) => (
          <Receipt key={one.order} one={one} all={all} />
        ))}
      </ol>
    </div>
  );
}
