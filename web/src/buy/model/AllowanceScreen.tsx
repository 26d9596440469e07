import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { cache } from "../../api/cache";
import { api, call } from "../../api/client";
import type { Api } from "../../api/types";
import { randomToken } from "../../lib/random";
import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Facts } from "../../ui/Facts";
import { Form, Input } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { Failure, Notice } from "../../ui/Notice";
import { Screen, Section } from "../../ui/Screen";
import { dollars, useModel } from "./model";

function TopUp() {
  const [amount, setAmount] = useState("");
  // The key lasts until a top-up is answered, so that trying again after a lost reply adds nothing twice.
  const key = useRef(randomToken());
  const topUp = useMutation({
    mutationFn: (amount: string) => {
      const header = { "Idempotency-Key": `${key.current}-${encodeURIComponent(amount).slice(0, 100)}` };
      return call(api.POST("/api/allowance/top-ups", { body: { amount }, params: { header } }));
    },
    onSuccess: (balance) => {
      cache.setQueryData(["allowance"], balance);
      key.current = randomToken();
      setAmount("");
    },
  });
  return (
    <Form className="stack tight" onSubmit={() => topUp.mutate(amount.trim())}>
      <div className="row bottom">
        <Input label="US dollars to add" inputMode="decimal" maxLength={40} value={amount} onChange={setAmount} />
        <Button type="submit" look="primary" icon="plus" disabled={!amount.trim()} busy={topUp.isPending}>
          Top up
        </Button>
      </div>
      <Failure error={topUp.error} />
      {topUp.data && <Notice tone="good" title={`Topped up. ${dollars(topUp.data.available)} is available.`} />}
    </Form>
  );
}

function Balance({ of }: { of: Api["Balance"] }) {
  return (
    <Section
      card
      title={`${dollars(of.available)} available`}
      hint={`Each run or draft reserves ${dollars(of.reserve)}, and gives back what it does not use.`}
    >
      {Number(of.available) < Number(of.reserve) && (
        <Notice tone="warn" title="That is too little to reserve, so runs go on with no model." />
      )}
      <Facts
        of={[
          ["Granted", dollars(of.granted)],
          ["Spent", dollars(of.spent)],
          ["Reserved now", dollars(of.reserved)],
          ["Kept for unreported usage", dollars(of.kept)],
        ]}
      />
      <TopUp />
    </Section>
  );
}

export function AllowanceScreen() {
  const model = useModel();
  const balance = useQuery({ queryKey: ["allowance"], queryFn: () => call(api.GET("/api/allowance")) });
  const lead = `What everybody here may spend on ${model ? list(model.models) : "models"}. It never refills itself.`;
  return (
    <Screen narrow title="Allowance" lead={lead}>
      <Loaded query={balance} what="the allowance">
        {(data) => <Balance of={data} />}
      </Loaded>
    </Screen>
  );
}
