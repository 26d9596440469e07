import { useMutation } from "@tanstack/react-query";
import { addPastedTable, addShopAddress, addTypedShops, type Entry, pastedTable } from "./entries";

/** The state of adding one kind of entry, which both its own form's button and "Next" can start. */
export interface Adding {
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
