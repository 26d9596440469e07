import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Mistakes } from "../catalogs/mistakes";
import { TypedForm } from "../catalogs/TypedForm";
import { typedShops } from "./entries";
import type { Adding } from "./useAdding";

export function TypeOffers({ adding, onAdded }: { adding: Adding; onAdded: () => void }) {
  const submit = async () => (await adding.add()) && onAdded();
  return (
    <>
      <TypedForm shops={typedShops.useValue()} onChange={typedShops.set} error={adding.error} onSubmit={submit}>
        <Button type="submit" look="primary" busy={adding.busy}>
          Use these offers
        </Button>
      </TypedForm>
      {!(adding.error instanceof Mistakes) && <Failure error={adding.error} />}
    </>
  );
}
