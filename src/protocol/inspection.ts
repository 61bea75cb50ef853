export type McpServer = {
  name: string;
  state: "connected" | "connecting" | "failed" | "needs-sign-in" | "off";
  /** The agent names where the server is configured, such as `user` or `project`. */
  source?: string;
  error?: string;
  tools: string[];
};

export const MCP_STATE_LABELS: Record<McpServer["state"], string> = {
  connected: "Connected",
  connecting: "Connecting…",
  failed: "Failed",
  "needs-sign-in": "Needs sign-in",
  off: "Off",
};

export type ContextShare = { name: string; tokens: number };

/** The agent estimates what fills its context. If it `compacts`, it does so at `limit`. */
export type ContextBreakdown = {
  tokens: number;
  limit: number;
  compacts: boolean;
  parts: (ContextShare & { details: ContextShare[] })[];
};
