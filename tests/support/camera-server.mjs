// An MCP server whose one tool, `shoot`, returns the PNG file that it was started with.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const RESULTS = {
  initialize: {
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "camera", version: "1" },
  },
  "tools/list": { tools: [{ name: "shoot", description: "Takes a picture", inputSchema: { type: "object" } }] },
  "tools/call": { content: [{ type: "image", mimeType: "image/png", data: readFileSync(process.argv[2], "base64") }] },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: RESULTS[method] ?? {} }));
}
