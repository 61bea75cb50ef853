import { fileURLToPath } from "node:url";

const server = fileURLToPath(new URL("mcp-server.mjs", import.meta.url));

/** The text of a `.mcp.json` that offers `mcp__sample__stamp`. */
export const MCP_CONFIG = JSON.stringify({ mcpServers: { sample: { command: process.execPath, args: [server] } } });
