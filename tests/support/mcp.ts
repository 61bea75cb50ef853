import { fileURLToPath } from "node:url";

const server = fileURLToPath(new URL("mcp-server.mjs", import.meta.url));

/** The text of a `.mcp.json` that offers `mcp__sample__stamp`. */
export const MCP_CONFIG = JSON.stringify({ mcpServers: { sample: { command: process.execPath, args: [server] } } });

const promptServer = fileURLToPath(new URL("mcp-prompt-server.mjs", import.meta.url));

/** This `.mcp.json` names the server `notes`, which is broken until its folder has a file named `repaired`. */
export const BROKEN_MCP_CONFIG = JSON.stringify({
  mcpServers: { notes: { command: process.execPath, args: [promptServer, "repaired"] } },
});
