import type { Api } from "../../api/types";
import { useFirst } from "../../ui/Sentences";
import { missingTerms } from "./build";
import { draft, termField } from "./draft";
import { AnswerInput } from "./Marked";

const questions = {
  shipping: { label: "Shipping from", hint: "For any order from it; 0 if it is free" },
  delivery: { label: "Delivery time from", hint: "For all its offers, such as 3 days or 2-4 business days" },
};

/** Asks for the terms that the suppliers' catalogs leave out, unless a supplier will be asked itself. */
export function MissingTerms({ suppliers }: { suppliers: Api["SupplierView"][] }) {
  const now = draft.useValue();
  const missing = suppliers.flatMap((supplier) =>
    missingTerms(now, supplier).map((term) => ({ term, name: supplier.name })),
  );
  const [first, more] = useFirst(missing, 8);
  if (missing.length === 0) return null;
  return (
    <>
      <div className="fields wide">
        {first.map(({ term, name }) => (
          <AnswerInput
            key={termField(name, term)}
            name={termField(name, term)}
            label={`${questions[term].label} ${name}`}
            hint={questions[term].hint}
          />
        ))}
      </div>
      {more}
    </>
  );
}
