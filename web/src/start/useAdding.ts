import { useMutation } from "@tanstack/react-query";
import { addPastedTable, addShopAddress, addTypedShops, type Entry, pastedTable } from "./entries";

/** The adding of what was entered in one way, which its own form's button and "Next" both start. */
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
