import { setTimeout } from "node:timers/promises";
import type {
  McpServerStatus,
  Query,
  SDKControlGetContextUsageResponse,
  SlashCommand as SdkCommand,
} from "@anthropic-ai/claude-agent-sdk";
import type { SlashCommand } from "../../protocol/host.ts";
import type { ContextBreakdown, ContextShare, McpServer } from "../../protocol/inspection.ts";
import { oneLine } from "../fields.ts";
import type { AgentInspector } from "../inspector.ts";

const CONNECT_WAIT_MS = 3_000;
const LOOK_AGAIN_MS = 100;

const STATES: Record<McpServerStatus["status"], McpServer["state"]> = {
  connected: "connected",
  pending: "connecting",
  failed: "failed",
  "needs-auth": "needs-sign-in",
  disabled: "off",
};

export function inspectorOf(query: Query, commands: () => Promise<SdkCommand[]>): AgentInspector {
  return {
    context: () => readContext(query),
    mcpServers: () => readServers(query),
    mcpPrompts: () => readPrompts(query, commands),
    reconnect: (server) => query.reconnectMcpServer(server),
    switch: (server, on) => query.toggleMcpServer(server, on),
  };
}

/** A server's configuration is left out, as it may hold secrets. */
async function readServers(query: Query, until = Date.now() + CONNECT_WAIT_MS): Promise<McpServer[]> {
  const servers = await query.mcpServerStatus();
  if (servers.some(({ status }) => status === "pending") && Date.now() < until) {
    await setTimeout(LOOK_AGAIN_MS);
    return readServers(query, until);
  }
  return servers.map(({ name, status, source, scope, error, tools = [] }) => ({
    name,
    state: STATES[status] ?? "failed",
    source: source ?? scope,
    error,
    tools: tools.map((tool) => tool.name),
  }));
}

/** Claude Code lists a prompt as `server:prompt (MCP)`, and runs it as `/mcp__server__prompt`. */
async function readPrompts(query: Query, commands: () => Promise<SdkCommand[]>): Promise<SlashCommand[]> {
  const servers = await readServers(query);
  return (await commands()).flatMap(({ name, description, argumentHint }) => {
    const server = servers.find((each) => each.state === "connected" && name.startsWith(`${each.name}:`));
    if (!server || !name.endsWith(" (MCP)")) return [];
    const prompt = name.slice(server.name.length + 1, -" (MCP)".length);
    const typed = `mcp__${server.name.replace(/[^\w-]/g, "_")}__${prompt}`;
    return { name: typed, description: oneLine(description), hint: argumentHint };
  });
}

/** The summary is an estimate. The full answer would ask the API to count each part. */
export async function readContext(query: Query): Promise<ContextBreakdown> {
  const usage = await query.getContextUsage({ detail: "summary" });
  const threshold = usage.isAutoCompactEnabled ? usage.autoCompactThreshold : undefined;
  const parts = usage.categories
    .filter(({ kind, tokens }) => kind === "used" && tokens > 0)
    .map(({ id, name, tokens }) => ({ name, tokens, details: largestFirst(detailsOf(id, usage)) }));
  return {
    tokens: usage.totalTokens,
    limit: threshold ?? usage.maxTokens,
    compacts: threshold !== undefined,
    parts: largestFirst(parts),
  };
}

function detailsOf(category: string | undefined, usage: SDKControlGetContextUsageResponse): ContextShare[] {
  switch (category) {
    case "memory_files":
      return usage.memoryFiles.map(({ path, tokens }) => ({ name: path, tokens }));
    case "mcp_tools":
      return usage.mcpTools.filter(({ isLoaded }) => isLoaded !== false).map(({ name, tokens }) => ({ name, tokens }));
    case "custom_agents":
      return usage.agents.map(({ agentType, tokens }) => ({ name: agentType, tokens }));
    case "skills":
      return usage.skills?.skillFrontmatter.map(({ name, tokens }) => ({ name, tokens })) ?? [];
    case "messages":
      return (usage.messageBreakdown?.toolCallsByType ?? []).map(({ name, callTokens, resultTokens }) => ({
        name: `${name} calls`,
        tokens: callTokens + resultTokens,
      }));
    default:
      return [];
  }
}

function largestFirst<Share extends ContextShare>(shares: Share[]): Share[] {
  return shares.toSorted((a, b) => b.tokens - a.tokens);
}
