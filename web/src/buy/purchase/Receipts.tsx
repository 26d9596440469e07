import "./purchase.css";
import type { Api } from "../../api/types";
import { type Denominated, money } from "../../lib/money";
import { localTime, wallTime } from "../../lib/time";
import { sayQuantity } from "../../lib/words";
import { Badge, type Look } from "../../ui/Badge";
import { Notice } from "../../ui/Notice";
import { useFirst } from "../../ui/Sentences";
import { WebLink } from "../../ui/WebLink";
import { CartLink, Choices } from "../decision/OrderParts";
import { Settle, waitsForPerson } from "./Settle";

export const outcomes: Record<Api["Receipt"]["outcome"], Look> = {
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

const toHandOver: Look = { word: "Would be handed to you", tone: "warn", icon: "out" };
const toPay: Look = { word: "Would be paid", tone: "plain", icon: "check" };

/** Lists what people have recorded about an order. The last entry counts. */
function Settlements({ of, currency }: { of: Api["Settled"][]; currency: Denominated }) {
  if (of.length === 0) return null;
  return (
    <ol className="sentences hint" aria-label="What was recorded">
      {of.map(({ at, by, paid, amount, ref, note }, i) => (
        <li key={i}>
          {by}, {localTime(at)}: {paid ? `paid ${money(amount ?? 0, currency)}` : "not paid"}
          {ref && `, reference ${ref}`}
          {note && `, “${note}”`}
          {i < of.length - 1 && " (since corrected)"}
        </li>
      ))}
    </ol>
  );
}

function Receipt({ one, all }: { one: Api["Receipt"]; all: Api["Receipts"] }) {
  const [goods, more] = useFirst(one.goods, 10);
  const { outcome, supplier } = one;
  const placed = outcome !== "held" && outcome !== "undone";
  const handedOver = all.hand_over?.some(({ order }) => order === one.order);
  const look = handedOver ? toHandOver : all.dry_run && outcome === "applied" ? toPay : outcomes[outcome];
  return (
    <li className="card stack tight">
      <div className="row spread">
        <h3>Order from {supplier}</h3>
        <Badge {...look} />
      </div>
      <p>{inPageWords(one.says)}</p>
      <Choices of={one.reason === "code_refused" ? { shipping_option: one.shipping_option } : one} />
      <ul className="sentences">
        {goods.map(({ item, offer, title, url, ...amount }) => (
          <li key={JSON.stringify([item, offer])}>
            {sayQuantity(amount)} × <WebLink href={url}>{title ?? offer}</WebLink>
          </li>
        ))}
      </ul>
      {more}
      {!handedOver && <Compared of={one} currency={all} />}
      {one.link && !all.dry_run && (
        <p>
          <WebLink href={one.link}>
            {outcome === "handed_over" ? `Finish and pay at ${supplier}` : `See it at ${supplier}`}
          </WebLink>
        </p>
      )}
      {one.shop && (
        <p>
          <WebLink href={one.shop}>Go to {supplier}</WebLink>
        </p>
      )}
      {!all.dry_run && <CartLink cart={one.cart} supplier={supplier} minor={Boolean(one.link)} />}
      {one.ref && placed && !all.dry_run && (
        <p className="hint">
          {supplier} knows it as <code>{one.ref}</code>
        </p>
      )}
      <Settlements of={one.settlements ?? []} currency={all} />
      {!all.dry_run && (
        <Settle
          run={all.run}
          order={one.order}
          supplier={supplier}
          quoted={one.predicted.spend}
          currency={all}
          receipt={one}
          open={waitsForPerson(one)}
        />
      )}
    </li>
  );
}

/** What became of each order of a finished purchase, with predicted beside actual. */
export function Receipts({ of: all, family }: { of: Api["Receipts"]; family?: Api["FamilyTotal"] }) {
  const shared = family !== undefined && family.paid !== all.actual.spend;
  return (
    <div className="stack">
      {all.dry_run && (
        <Notice tone="plain" title="A dry run: no shop was reached, and nothing was paid.">
          <p>{all.hand_over ? all.says : `In the sandbox: ${all.says}`}</p>
        </Notice>
      )}
      {shared && (
        <div className="card stack tight">
          <h2 className="in-all">In all</h2>
          <p>
            <strong>{money(family.paid, all)}</strong> is paid for the whole purchase, {money(all.actual.spend, all)} of
            it by this run.
          </p>
        </div>
      )}
      {all.receipts.length !== 1 && !all.hand_over && (
        <div className="card stack tight">
          <h2 className="in-all">{shared ? "This run" : "In all"}</h2>
          <Compared of={all} currency={all} />
        </div>
      )}
      <ol className="stack" aria-label="Receipts">
        {all.receipts.map((one) => (
          <Receipt key={one.order} one={one} all={all} />
        ))}
      </ol>
    </div>
  );
}

/** Puts the page's own way to complete an address in place of the command. */
function inPageWords(says: string): string {
  return says.replace(
    /rehearse the rest with the full address: rehearsal again .*/,
    "give the full address on this page.",
  );
}
