import { useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { useRehearse } from "../../api/runs";
import { Failure } from "../../ui/Failure";
import { Icon } from "../../ui/Icon";
import { Loaded } from "../../ui/Loaded";

export function Examples() {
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
