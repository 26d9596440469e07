import type { ComponentProps } from "react";
import { Icon, type IconName } from "./Icon";

interface Props extends ComponentProps<"button"> {
  look?: "primary" | "quiet";
  icon?: IconName;
  /** A busy button keeps its focus, and ignores presses. */
  busy?: boolean;
  /** A mutation that a press starts. The button is busy while it is pending. */
  action?: Action;
}

export interface Action {
  mutate: () => void;
  isPending: boolean;
  error: Error | null;
}

export function Button({
  look,
  icon,
  action,
  busy = action?.isPending,
  children,
  onClick = () => action?.mutate(),
  className,
  ...rest
}: Props) {
  return (
    <button
      type="button"
      className={["button", look, className].filter(Boolean).join(" ")}
      aria-disabled={busy || undefined}
      onClick={(event) => (busy ? event.preventDefault() : onClick(event))}
      {...rest}
    >
      {busy ? <span className="spinner" /> : icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
