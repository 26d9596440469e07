import { isRefusal, Refusal } from "../../api/refusal";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Failure";
import { Input } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { beginShop, shopAddress, typedAddress } from "./entries";
import type { Adding } from "./useAdding";

/** Reads a shop by its address. One that cannot be read can be corrected, or given in another way. */
export function AddShop({ adding, onInstead }: { adding: Adding; onInstead: (way: "type" | "files") => void }) {
  const { text, failed } = shopAddress.useValue();
  const { error } = adding;
  const refused = error instanceof Refusal;
  const typeInstead = () => {
    const url = typedAddress();
    if (url) beginShop(new URL(url).hostname);
    onInstead("type");
  };
  return (
    <Form onSubmit={adding.add}>
      <Input
        label="The address of a shop, a product or a feed"
        inputMode="url"
        placeholder="https://"
        hint={failed && !error && !adding.busy && "This address could not be read, and is not part of the request."}
        error={refused ? undefined : error?.message}
        value={text}
        onChange={(changed) => shopAddress.set({ text: changed, failed: false })}
      />
      <Button type="submit" look="primary" className="more" busy={adding.busy}>
        Read the shop
      </Button>
      {refused && (
        <Failure error={error}>
          {!isRefusal(error, "unreachable", "unauthenticated") && (
            <>
              <Button icon="pen" onClick={typeInstead}>
                Type what you see instead
              </Button>
              <Button icon="up" onClick={() => onInstead("files")}>
                Drop its price list instead
              </Button>
            </>
          )}
        </Failure>
      )}
    </Form>
  );
}
