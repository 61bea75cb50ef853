import { createStore } from "../../client/store.ts";

/** What lies over the open chat. */
export const chatOverlay = createStore<"plan" | "ledger" | "limit" | "mcp" | "context" | "folders" | undefined>(
  undefined,
);
