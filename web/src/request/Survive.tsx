import { Disclosure } from "./Disclosure";
import { disruptions } from "./disruptions";
import { draft, edit } from "./draft";
import { MarkedInput } from "./Marked";
import { useErrors } from "./marks";

function Switch({ label, on, onChange }: { label: string; on: boolean; onChange: (on: boolean) => void }) {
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

export function Survive() {
  const errors = useErrors();
  const { survive, twoAtOnce, title, tolerance, validFor } = draft.useValue();
  return (
    <>
      <div className="fields wide">
        {disruptions.map(([kind, label]) => (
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
        <Switch label="Also try two disruptions at once" on={twoAtOnce} onChange={(twoAtOnce) => edit({ twoAtOnce })} />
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
