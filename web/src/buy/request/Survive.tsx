import { Switch } from "../../ui/Switch";
import { Disclosure } from "./Disclosure";
import { draft, edit } from "./draft";
import { MarkedInput } from "./Marked";
import { useErrors } from "./marks";
import { mishaps } from "./mishaps";

export function Survive() {
  const errors = useErrors();
  const { survive, twoAtOnce, title, tolerance, validFor } = draft.useValue();
  return (
    <>
      <div className="fields wide">
        {mishaps.map(([kind, label]) => (
          <Switch
            key={kind}
            label={label}
            on={survive.includes(kind)}
            onChange={(on) => edit({ survive: on ? [...survive, kind] : survive.filter((other) => other !== kind) })}
          />
        ))}
      </div>
      <Disclosure
        summary="More options"
        needed={twoAtOnce || Boolean(errors.title || errors.price_tolerance || errors.valid_for)}
      >
        <Switch label="Also try two mishaps at once" on={twoAtOnce} onChange={(twoAtOnce) => edit({ twoAtOnce })} />
        <div className="fields">
          <MarkedInput label="Title" value={title} name="title" onChange={(title) => edit({ title })} />
          <MarkedInput
            label="Allowed price rise"
            placeholder="10%"
            value={tolerance}
            name="price_tolerance"
            onChange={(tolerance) => edit({ tolerance })}
          />
          <MarkedInput
            label="Time to decide"
            placeholder="15 minutes"
            value={validFor}
            name="valid_for"
            onChange={(validFor) => edit({ validFor })}
          />
        </div>
      </Disclosure>
    </>
  );
}
