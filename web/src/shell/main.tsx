import "../ui/tokens.css";
import "../ui/base.css";
import "../ui/controls.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { cache } from "../api/cache";
import { resumeLink } from "../auth/flow";
import { guardTab } from "../auth/session";
import { upgradeTab } from "../buy/start/firstFormat";
import { App } from "./App";

guardTab();
upgradeTab();
resumeLink();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={cache}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  );
}
