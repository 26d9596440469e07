import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../../api/client";
import { ofRun, refreshRuns } from "../../api/runs";
import type { Run } from "../../api/types";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";

/** Closes a purchase without its missing items. It asks first, since that also ends any run for the rest. */
export function GiveUp({ run }: { run: Run }) {
  const [asking, setAsking] = useState(false);
  const giveUp = useMutation({
    mutationFn: () => call(api.POST("/api/runs/{run}/give-up", ofRun(run.id))),
    onSettled: () => refreshRuns(),
  });
  return (
    <div className="stack tight">
      <div className="row">
        <Button className="more" aria-expanded={asking} onClick={() => setAsking(!asking)}>
          {asking ? "Keep it open" : "Do without the rest"}
        </Button>
        {asking && (
          <Button look="primary" className="more" action={giveUp}>
            Close the purchase
          </Button>
        )}
      </div>
      <Failure error={giveUp.error} />
    </div>
  );
}
