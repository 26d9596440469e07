import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";
import type { Option } from "../lib/places";

/** A form that the page checks and sends by itself. */
export function Form({ onSubmit, ...rest }: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => void }) {
  return (
    <form
      className="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      {...rest}
    />
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
  error?: string;
  "aria-describedby"?: string;
  value: string;
  onChange: (value: string) => void;
}

type Props<Tag extends "input" | "select" | "textarea"> = Labelled & Omit<ComponentProps<Tag>, keyof Labelled>;

/** Ties a control to its label, and to the hint or error that stands beside it. */
function useField<P extends Labelled>({ label, hint, error, onChange, ...rest }: P) {
  const id = useId();
  const control = {
    ...rest,
    id,
    "aria-invalid": error ? true : undefined,
    "aria-describedby": error || hint ? `${id}-note` : rest["aria-describedby"],
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const frame = (child: ReactNode) => (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {child}
      {(error || hint) && (
        <p id={`${id}-note`} className={error ? "error" : "hint"}>
          {error || hint}
        </p>
      )}
    </div>
  );
  return [control, frame] as const;
}

export function Input(props: Props<"input">) {
  const [control, frame] = useField(props);
  return frame(<input autoComplete="off" {...control} />);
}

export function TextArea(props: Props<"textarea">) {
  const [control, frame] = useField(props);
  return frame(<textarea rows={5} {...control} />);
}

export const optionsOf = (options: readonly Option[]) =>
  options.map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

/** Its children, such as groups of further options, come after the options. */
export function Select({ options, children, ...props }: Props<"select"> & { options: readonly Option[] }) {
  const [control, frame] = useField(props);
  return frame(
    <select {...control}>
      {optionsOf(options)}
      {children}
    </select>,
  );
}

export function Checkbox({
  on,
  onChange,
  children,
}: {
  on: boolean;
  onChange: (on: boolean) => void;
  children: ReactNode;
}) {
  return (
    <label className="tick">
      <input type="checkbox" checked={on} onChange={({ target }) => onChange(target.checked)} />
      {children}
    </label>
  );
}

/** Returns a key handler that calls act on Enter, instead of submitting the form. */
export const onEnter = (act: () => void) => (event: KeyboardEvent) => {
  if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
  event.preventDefault();
  act();
};

interface SwitchProps {
  label: ReactNode;
  on: boolean;
  onChange: (on: boolean) => void;
}

export function Switch({ label, on, onChange }: SwitchProps) {
  return (
    <label className="tick">
      <input
        className="switch"
        type="checkbox"
        role="switch"
        checked={on}
        aria-checked={on}
        onChange={({ target }) => onChange(target.checked)}
      />
      {label}
    </label>
  );
}

interface RadiosProps<Value> {
  legend: string;
  options: readonly (readonly [value: Value, label: ReactNode])[];
  value: Value | undefined;
  error?: string;
  /** Sets short options side by side. */
  inline?: boolean;
  onChange: (value: Value) => void;
}

export function Radios<Value extends string>({ legend, options, value, error, inline, onChange }: RadiosProps<Value>) {
  const id = useId();
  return (
    <fieldset className={inline ? "radios inline" : "radios"} aria-describedby={error ? id : undefined}>
      <legend>{legend}</legend>
      {options.map(([option, label]) => (
        <label key={option} className="tick">
          <input type="radio" name={id} checked={option === value} onChange={() => onChange(option)} />
          <span>{label}</span>
        </label>
      ))}
      {error && (
        <p id={id} className="error" role="alert">
          {error}
        </p>
      )}
    </fieldset>
  );
}
