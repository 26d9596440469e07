import { useMutation } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { ofRun, refreshRun } from "../api/runs";
import { routes } from "../lib/routes";
import { Button } from "../ui/Button";
import { ConfirmAction } from "../ui/Confirm";
import { Input } from "../ui/Field";

export function Withdraw({ run }: { run: string }) {
  const withdraw = useMutation({
    mutationFn: () => call(api.DELETE("/api/runs/{run}/ask", ofRun(run))),
    onSettled: () => refreshRun(run),
  });
  return (
    <ConfirmAction opener="Withdraw the request" label="Withdraw it" action={withdraw}>
      It leaves the inbox, and its link can no longer be used to approve. You can then ask for any plan.
    </ConfirmAction>
  );
}

export function ApproverLink({ run, plan }: { run: string; plan: string }) {
  const link = location.origin + routes.run(run, plan);
  const copy = useMutation({ mutationFn: async () => navigator.clipboard.writeText(link) });
  return (
    <div className="stack tight">
      <div className="row bottom pass-on">
        <Input
          readOnly
          label="Link for approvers"
          value={link}
          onChange={() => {}}
          onFocus={(e) => e.target.select()}
        />
        <Button icon={copy.isSuccess ? "check" : undefined} onClick={() => copy.mutate()}>
          Copy the link
        </Button>
      </div>
      <p className="hint" role="status">
        {copy.isSuccess && "Copied. "}
        {copy.isError && "This browser would not copy it. Select the link and copy it yourself. "}
        It is in the approvers' inbox, but no message is sent to them.
      </p>
    </div>
  );
}
