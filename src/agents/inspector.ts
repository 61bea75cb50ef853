import type { SlashCommand } from "../protocol/host.ts";
import type { ContextBreakdown, McpServer } from "../protocol/inspection.ts";

/** Asks a process about itself, at any point of a turn. Nothing here calls a model. */
export interface AgentInspector {
  context(): Promise<ContextBreakdown>;
  /** This waits a moment for servers that are still connecting. */
  mcpServers(): Promise<McpServer[]>;
  mcpPrompts(): Promise<SlashCommand[]>;
  /** These two reject with the server's error. The agent itself remembers a switch. */
  reconnect(server: string): Promise<void>;
  switch(server: string, on: boolean): Promise<void>;
}
