import { fileURLToPath } from "node:url";

const server = fileURLToPath(new URL("mcp-server.mjs", import.meta.url));

/** The text of a `.mcp.json` that offers `mcp__sample__stamp`. */
export const MCP_CONFIG = JSON.stringify({ mcpServers: { sample: { command: process.execPath, args: [server] } } });

const forms = fileURLToPath(new URL("form-server.mjs", import.meta.url));

/** The text of a `.mcp.json` that offers `mcp__forms__fill`. */
export const FORM_CONFIG = JSON.stringify({ mcpServers: { forms: { command: process.execPath, args: [forms] } } });
