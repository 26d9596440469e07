import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../../api/client";
import { ofRun, refreshRun } from "../../api/runs";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Input } from "../../ui/Field";
import { Form } from "../../ui/Form";

export function Decline({ run }: { run: string }) {
  const [reason, setReason] = useState("");
  const decline = useMutation({
    mutationFn: () => call(api.POST("/api/runs/{run}/decline", { ...ofRun(run), body: { reason } })),
    onSettled: () => refreshRun(run),
  });
  return (
    <details>
      <summary>Decline instead</summary>
      <Form className="stack tight" onSubmit={decline.mutate}>
        <Input
          label="Reason"
          hint="Optional. It is kept with the run. Declining is final."
          value={reason}
          onChange={setReason}
        />
        <Button type="submit" className="more" busy={decline.isPending}>
          Decline every plan
        </Button>
        <Failure error={decline.error} />
      </Form>
    </details>
  );
}
