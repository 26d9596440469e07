import { type ReactNode, useId } from "react";

interface Props<Value> {
  legend: string;
  options: readonly (readonly [value: Value, label: ReactNode])[];
  value: Value | undefined;
  error?: string;
  /** Sets short options side by side. */
  inline?: boolean;
  onChange: (value: Value) => void;
}

/** A choice of one among a few, all in view. */
export function Radios<Value extends string>({ legend, options, value, error, inline, onChange }: Props<Value>) {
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
