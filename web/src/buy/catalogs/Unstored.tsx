import { isRefusal } from "../../api/refusal";
import { Failure } from "../../ui/Failure";
import { TryAgain } from "../../ui/Loaded";
import { ColumnChooser } from "./ColumnChooser";
import type { Target } from "./stored";

interface Props {
  file: Blob;
  target: Target;
  error: Error;
  /** Tries to store the file again. */
  onRetry: () => unknown;
}

/** Says why a file was not stored. If it is a table that was not understood, its columns can be chosen. */
export function Unstored({ file, target: { name, settings }, error, onRetry }: Props) {
  if (isRefusal(error, "invalid_input"))
    return (
      <ColumnChooser unread table={{ file, name, settings }} otherwise={<Failure error={error} />} onDone={onRetry} />
    );
  return <Failure error={error}>{!isRefusal(error, "limit_exceeded") && <TryAgain onClick={onRetry} />}</Failure>;
}
