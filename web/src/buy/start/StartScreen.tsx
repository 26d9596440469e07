import "./start.css";
import { useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { useRehearse } from "../../api/runs";
import { useMay } from "../../auth/me";
import { Permitted } from "../../auth/Permitted";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/Loaded";
import { Failure } from "../../ui/Notice";
import { OwnOffers } from "./OwnOffers";

function Examples() {
  const examples = useQuery({ queryKey: ["examples"], queryFn: () => call(api.GET("/api/examples")) });
  const rehearse = useRehearse();
  return (
    <Loaded query={examples} what="the examples">
      {({ examples }) => (
        <>
          <div className="examples">
            {examples.map(({ name, title, about }) => (
              <button
                type="button"
                key={name}
                className="example"
                onClick={() => rehearse.isPending || rehearse.mutate({ example: name })}
              >
                <strong>{title}</strong>
                <span>{about}</span>
                {rehearse.isPending && rehearse.variables.example === name ? (
                  <span className="spinner" />
                ) : (
                  <Icon name="next" />
                )}
              </button>
            ))}
          </div>
          <Failure error={rehearse.error} />
        </>
      )}
    </Loaded>
  );
}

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
