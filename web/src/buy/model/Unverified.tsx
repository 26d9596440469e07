import "./model.css";

/** Sets a model's or an assistant's prose apart from what was measured. */
export function Unverified({ by, words }: { by: string; words?: string }) {
  if (!words) return null;
  return (
    <figure className="unverified-words">
      <figcaption className="hint">The {by}'s own words, unverified</figcaption>
      <blockquote>{words}</blockquote>
    </figure>
  );
}
