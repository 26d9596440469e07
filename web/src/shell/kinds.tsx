import type { ComponentType } from "react";
import { useRun } from "../api/runs";
import type { Run } from "../api/types";
import { PurchaseScreen } from "../buy/run/PurchaseScreen";
import { controlFor } from "../buy/standing/NextSteps";
import type { StepControl } from "../history/runs";
import { Loaded } from "../ui/Loaded";

/** What each kind of run supplies to the screens that all kinds share. */
const kinds: Record<Run["kind"], { Screen: ComponentType<{ run: Run }>; stepControl: StepControl }> = {
  purchase: { Screen: PurchaseScreen, stepControl: controlFor },
};

export const stepControl: StepControl = (props) => kinds[props.run.kind].stepControl(props);

export function RunScreen({ id }: { id: string }) {
  const show = (run: Run) => {
    const { Screen } = kinds[run.kind];
    return <Screen run={run} />;
  };
  return (
    <Loaded query={useRun(id)} what="the rehearsal">
      {show}
    </Loaded>
  );
}
