import { MCP_STATE_LABELS, type McpServer } from "../../protocol/inspection.ts";
import { withHost } from "../connection.ts";
import { oneLine } from "../format/text.ts";
import { print, styled, type Text } from "../output.ts";

export async function run(chat: string, { reconnect, on, off }: { reconnect?: string; on?: string; off?: string }) {
  const switched = on ?? off;
  const servers = await withHost((client) => {
    if (reconnect !== undefined) return client.call("mcp/reconnect", { chat, server: reconnect });
    if (switched !== undefined) return client.call("mcp/switch", { chat, server: switched, on: on !== undefined });
    return client.call("mcp/list", { chat });
  });
  print(servers, () => (servers.length ? servers.map(serverLine) : ["The chat has no MCP servers."]));
}

function serverLine({ name, state, error, tools }: McpServer): Text {
  const detail = error ?? tools.join(", ");
  return [styled("bold", oneLine(name)), `  ${MCP_STATE_LABELS[state]}  `, styled("dim", oneLine(detail))];
}
