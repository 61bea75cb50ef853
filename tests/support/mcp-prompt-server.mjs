// This MCP server offers one prompt. It starts only once the file that its argument names exists.
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { prompts: {} },
    serverInfo: { name: "notes", version: "1.0.0" },
  }),
  "prompts/list": () => ({ prompts: [{ name: "greet", description: "Says hello" }] }),
  "prompts/get": () => ({ messages: [{ role: "user", content: { type: "text", text: "say Hello from MCP" } }] }),
};

if (!existsSync(process.argv[2])) process.exit(1);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: METHODS[method]?.(params) ?? {} }));
}
