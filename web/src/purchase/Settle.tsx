import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { api, call } from "../api/client";
import { ofRun } from "../api/runs";
import type { Api } from "../api/types";
import { amountIn, decimal, minorUnits } from "../lib/money";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Failure";
import { Input } from "../ui/Field";
import { keepReceipts } from "./apply";

/** Records what a person found out about a payment that got no answer. */
export function Settle({ one, all }: { one: Api["Receipt"]; all: Api["Receipts"] }) {
  const reserved = decimal(one.reserved ?? 0, all.currency_digits);
  const [paid, setPaid] = useState<boolean>();
  const [amount, setAmount] = useState(reserved);
  const [error, setError] = useState<string>();
  const [note, setNote] = useState("");
  const settle = useMutation({
    mutationFn: (body: Api["Settlement"]) => call(api.POST("/api/runs/{run}/settle", { ...ofRun(all.run), body })),
    onSuccess: keepReceipts,
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const minor = paid ? minorUnits(amountIn(amount, all.currency) ?? "", all.currency_digits) : undefined;
    const unread = paid && !minor;
    setError(unread ? `Write what was paid as a number of ${all.currency}, such as ${reserved}.` : undefined);
    if (paid !== undefined && !unread) settle.mutate({ order: one.order, paid, amount: minor, note });
  };
  return (
    <form className="confirm stack" onSubmit={submit}>
      <fieldset>
        <legend>
          <strong>Ask {one.supplier}, or look at your statement. Was it paid?</strong>
        </legend>
        {[true, false].map((value) => (
          <label key={String(value)} className="tick">
            <input type="radio" name="paid" checked={paid === value} onChange={() => setPaid(value)} />
            {value ? "Yes, it was paid" : "No, or it was refunded"}
          </label>
        ))}
      </fieldset>
      <div className="fields wide">
        {paid && (
          <Input
            label={`Amount, in ${all.currency}`}
            inputMode="decimal"
            value={amount}
            error={error}
            onChange={setAmount}
          />
        )}
        <Input label="How you know (optional)" maxLength={2000} value={note} onChange={setNote} />
      </div>
      <div className="row">
        <Button type="submit" look="primary" disabled={paid === undefined} busy={settle.isPending}>
          Settle it
        </Button>
        <span className="hint">This is final, and sends nothing to the shop.</span>
      </div>
      <Failure error={settle.error} />
    </form>
  );
}
