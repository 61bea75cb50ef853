// This hook tells the host about a call, and exits when the host replies or can't be reached.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import type { PreToolUseHookInput } from "@anthropic-ai/claude-agent-sdk";
import { changedFile } from "./changed-file.ts";

const [socket = "", chat] = process.argv.slice(1);
const call: PreToolUseHookInput = JSON.parse(readFileSync(0, "utf8"));
const params = { chat, id: call.tool_use_id, file: changedFile(call) };
connect(socket)
  .on("data", () => process.exit())
  .on("error", () => {})
  .write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "call/announce", params })}\n`);
