import type { ComponentProps } from "react";
import { Input } from "../../ui/Field";
import { answer, draft, edit } from "./draft";
import { unmark, useErrors } from "./marks";

type Props = ComponentProps<typeof Input> & { name: string };

/** A field of the request. It shows the problem that was found with it, until it is changed. */
export function MarkedInput({ name, error, onChange, ...rest }: Props) {
  const marked = useErrors()[name];
  const change = (value: string) => {
    unmark(name);
    onChange(value);
  };
  return <Input {...rest} name={name} error={error || marked} onChange={change} />;
}

/** A field whose value is among the draft's answers, under the field's name. */
export function AnswerInput(props: Omit<Props, "value" | "onChange">) {
  const value = draft.useValue().answers[props.name] ?? "";
  return <MarkedInput {...props} value={value} onChange={(typed) => answer(props.name, typed)} />;
}

type TextKey = "title" | "tolerance" | "validFor" | "deadline" | "deadlineTime" | "orderDay" | "orderTime";

/** A field for one of the draft's own values. Changing it also clears the problems of the related fields. */
export function DraftInput({
  of,
  related = [],
  ...props
}: Omit<Props, "value" | "onChange"> & { of: TextKey; related?: string[] }) {
  const change = (value: string) => {
    unmark(...related);
    edit({ [of]: value });
  };
  return <MarkedInput {...props} value={draft.useValue()[of]} onChange={change} />;
}
