import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { chosenLists, leaveListOut } from "../catalogs/inRequest";
import { draft, newDraft } from "../request/draft";
import { clearEntries } from "./entries";
import { leaveFileOut, waitingFiles } from "./files";

function clear() {
  for (const { name } of chosenLists()) leaveListOut(name);
  for (const dropped of waitingFiles()) leaveFileOut(dropped);
  clearEntries();
  draft.set(newDraft());
}

/** Clears the request, after a confirmation. */
export function StartAfresh() {
  return (
    <Confirm quiet opener="Start afresh">
      {(cancel) => (
        <>
          <p>This clears the request and whatever is typed here. Stored catalogs and earlier rehearsals are kept.</p>
          <div className="row">
            <Button onClick={clear}>Clear it</Button>
            <Button look="quiet" onClick={cancel}>
              Keep it
            </Button>
          </div>
        </>
      )}
    </Confirm>
  );
}
