import { type ReactNode, useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Mistakes, mistakes, type TypedErrors } from "./mistakes";
import { ShopFields } from "./ShopFields";
import type { Shop } from "./typed";
import { addShop, type Step } from "./typing";

interface Props {
  shops: Shop[];
  onChange: (shops: Shop[]) => void;
  /** Why the last attempt to store them failed. The form shows it if it is Mistakes. */
  error: Error | null;
  onSubmit: () => void;
  /** The buttons that end the form. */
  children: ReactNode;
}

/** Returns the mistakes that the last attempt found, without those that have been fixed since. */
function shownErrors(shops: Shop[], error: Error | null): TypedErrors {
  if (!(error instanceof Mistakes)) return {};
  if (!error.local) return error.errors;
  return Object.fromEntries(Object.entries(mistakes(shops)).filter(([field]) => error.errors[field]));
}

export function TypedForm({ shops, onChange, error, onSubmit, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (error) form.current?.querySelector<HTMLElement>("[aria-invalid]")?.focus();
  }, [error]);
  const take = (step: Step) => {
    // A new row has to exist before the next key is pressed, or that key would go to the old one.
    flushSync(() => onChange(step.shops));
    if (!step.focus) return onSubmit();
    const control = form.current?.elements.namedItem(step.focus);
    if (control instanceof HTMLElement) control.focus();
    if (control instanceof HTMLInputElement) control.select();
  };
  const errors = shownErrors(shops, error);
  return (
    <Form ref={form} onSubmit={onSubmit}>
      {shops.map((shop) => (
        <ShopFields key={shop.id} shops={shops} shop={shop} errors={errors} onChange={onChange} onStep={take} />
      ))}
      <div className="row spread">
        <Button icon="plus" onClick={() => take(addShop(shops))}>
          Another shop
        </Button>
        <div className="row">{children}</div>
      </div>
      <p className="hint">
        A shop's discount codes and faster shipping are added with the request, under Suppliers' terms.
      </p>
      <p className="hint keys">
        <kbd>Enter</kbd> goes on to the next field or product. In a blank product it starts the next shop, and in a
        blank shop it finishes.
      </p>
    </Form>
  );
}
