import { Refusal } from "../../api/refusal";
import { Button } from "../../ui/Button";
import { Input, TextArea } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Unstored } from "../catalogs/Unstored";
import { pastedTable } from "./entries";
import type { Adding } from "./useAdding";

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
