import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Failure } from "../ui/Notice";
import { Screen } from "../ui/Screen";

/** Keeps a fault in one screen from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  state = { error: null };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Screen title="This screen could not be shown" narrow>
        <Failure error={this.state.error}>
          <Button onClick={() => location.reload()}>Reload</Button>
        </Failure>
      </Screen>
    );
  }
}
