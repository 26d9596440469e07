import { Switch } from "../../ui/Switch";
import { Disclosure } from "./Disclosure";
import { draft, edit } from "./draft";
import { DraftInput } from "./Marked";
import { useErrors } from "./marks";
import { mishaps } from "./mishaps";

export function Survive() {
  const errors = useErrors();
  const { survive, twoAtOnce } = draft.useValue();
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
          <DraftInput of="title" name="title" label="Title" />
          <DraftInput of="tolerance" name="price_tolerance" label="Allowed price rise" placeholder="10%" />
          <DraftInput of="validFor" name="valid_for" label="Time to decide" placeholder="15 minutes" />
        </div>
      </Disclosure>
    </>
  );
}
