import { useMutation } from "@tanstack/react-query";
import { isRefusal, Refusal } from "../../api/refusal";
import { Button } from "../../ui/Button";
import { Form, Input, TextArea } from "../../ui/Field";
import { Failure } from "../../ui/Notice";
import { Unstored } from "../catalogs/ColumnChooser";
import { Mistakes } from "../catalogs/mistakes";
import { TypedForm } from "../catalogs/TypedForm";
import {
  addPastedTable,
  addShopAddress,
  addTypedShops,
  beginShop,
  type Entry,
  pastedTable,
  shopAddress,
  typedAddress,
  typedShops,
} from "./entries";

/** The state of adding one kind of entry, which both its own form's button and "Next" can start. */
interface Adding {
  /** Resolves to whether it was added. */
  add: () => Promise<boolean>;
  busy: boolean;
  error: Error | null;
  reset: () => void;
}

function useOne<Input>(mutationFn: (input: Input) => Promise<void>, input: () => Input) {
  const { mutateAsync, isPending, error, reset, variables } = useMutation({ mutationFn });
  const add = async () =>
    !isPending &&
    mutateAsync(input()).then(
      () => true,
      () => false,
    );
  return { add, busy: isPending, error, reset, variables };
}

export function useAdding() {
  return {
    type: useOne(addTypedShops, () => undefined),
    paste: useOne(addPastedTable, () => new Blob([pastedTable.get().text])),
    shop: useOne(addShopAddress, () => undefined),
  } satisfies Record<Entry, Adding>;
}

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

export function PasteTable({ adding }: { adding: Adding & { variables?: Blob } }) {
  const { text, shop } = pastedTable.useValue();
  const { error, variables: file } = adding;
  const refused = error instanceof Refusal;
  return (
    <>
      <Form onSubmit={adding.add}>
        <TextArea
          label="Rows from a spreadsheet, with their headings"
          className="code"
          placeholder={"shop,product,price,shipping,delivery\nTrailhead,Dome tent,$109,10,2 days"}
          error={refused ? undefined : error?.message}
          value={text}
          onChange={(changed) => {
            adding.reset();
            pastedTable.set({ text: changed, shop });
          }}
        />
        <div className="row spread bottom">
          <Input
            label="Shop, if the rows name none"
            maxLength={100}
            value={shop}
            onChange={(changed) => pastedTable.set({ text, shop: changed })}
          />
          <Button type="submit" look="primary" busy={adding.busy}>
            Read the table
          </Button>
        </div>
      </Form>
      {refused && file && <Unstored file={file} target={{ name: "Pasted table" }} error={error} onRetry={adding.add} />}
    </>
  );
}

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
