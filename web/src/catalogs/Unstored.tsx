import type { ReactNode } from "react";
import type { Target } from "../api/catalogs";
import { isRefusal } from "../api/refusal";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Failure";
import { ColumnChooser } from "./ColumnChooser";

interface Props {
  file: Blob;
  target: Target;
  error: Error;
  /** Tries to store the file again. */
  onRetry: () => unknown;
  /** Further controls beside the error. */
  children?: ReactNode;
}

/** Says why a file was not stored. If it is a table that was not understood, its columns can be chosen. */
export function Unstored({ file, target: { name, settings }, error, onRetry, children }: Props) {
  const mayPass = !isRefusal(error, "invalid_input", "limit_exceeded");
  return (
    <>
      <Failure error={error}>
        {mayPass && (
          <Button icon="again" onClick={onRetry}>
            Try again
          </Button>
        )}
        {children}
      </Failure>
      {isRefusal(error, "invalid_input") && (
        <ColumnChooser onlyTables table={{ file, name, settings }} onDone={onRetry} />
      )}
    </>
  );
}
