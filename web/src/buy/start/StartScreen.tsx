import "./start.css";
import { useMay } from "../../auth/me";
import { Permitted } from "../../auth/Permitted";
import { Examples } from "./Examples";
import { OwnOffers } from "./OwnOffers";

export function StartScreen() {
  const rehearses = useMay("rehearse");
  return (
    <div className="screen">
      <title>Rehearsal</title>
      <div className="welcome">
        <header className="stack">
          <h1>See what can go wrong before you pay.</h1>
          <p className="lead">
            Rehearsal plays out each way to buy while stock runs out, prices jump and parcels come late, and tells you
            which one still works. Nothing is ordered.
          </p>
          {rehearses && (
            <a className="shortcut" href="#own">
              Start with your own purchase
            </a>
          )}
        </header>
        <section className="stack tight" aria-labelledby="examples">
          <h2 id="examples" className="eyebrow">
            Try an example
          </h2>
          <Permitted to="rehearse" act="start a rehearsal. You can read other people's under History">
            <Examples />
          </Permitted>
        </section>
      </div>
      {rehearses && <OwnOffers />}
    </div>
  );
}
