import { type ReactNode, useEffect, useRef, useState } from "react";
import { type Action, Button } from "./Button";
import { Failure } from "./Notice";

interface Props {
  opener: string;
  quiet?: boolean;
  children: (cancel: () => void) => ReactNode;
}

/** Asks for confirmation of what cannot be undone. The focus goes to the panel, so a repeated key cannot confirm. */
export function Confirm({ opener, quiet, children }: Props) {
  const [open, setOpen] = useState<boolean>();
  const button = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (open !== undefined) (open ? panel : button).current?.focus();
  }, [open]);
  if (open) {
    return (
      <fieldset ref={panel} tabIndex={-1} className="confirm stack" aria-label={opener}>
        {children(() => setOpen(false))}
      </fieldset>
    );
  }
  return (
    <Button ref={button} look={quiet ? "quiet" : "primary"} className="more" onClick={() => setOpen(true)}>
      {opener}…
    </Button>
  );
}

interface ActionProps {
  opener: string;
  label: string;
  action: Action;
  children: ReactNode;
}

/** A confirmation with one sentence, which offers an action or "Keep it". */
export function ConfirmAction({ opener, label, action, children }: ActionProps) {
  return (
    <Confirm quiet opener={opener}>
      {(cancel) => (
        <>
          <p>{children}</p>
          <div className="row">
            <Button look="primary" action={action}>
              {label}
            </Button>
            <Button onClick={cancel}>Keep it</Button>
          </div>
          <Failure error={action.error} />
        </>
      )}
    </Confirm>
  );
}
