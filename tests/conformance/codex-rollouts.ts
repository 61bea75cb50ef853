import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const STARTED = Date.parse("2026-04-02T09:00:00Z");

const event = (type, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } });
const item = (type, fields) => ({ type: "response_item", payload: { type, ...fields } });

export const prompt = (text) => [
  item("message", { role: "user", content: [{ type: "input_text", text }] }),
  event("user_message", { message: text, images: [] }),
];

export const reply = (text) => [
  event("agent_message", { message: text }),
  item("message", { role: "assistant", content: [{ type: "output_text", text }] }),
];

/** Text as `input` makes it a custom tool's call. Without `output`, the call never ended. */
export function call(call_id, name, input, output?) {
  const isCustom = typeof input === "string";
  const type = isCustom ? "custom_tool_call" : "function_call";
  const made = item(type, { call_id, name, ...(isCustom ? { input } : { arguments: JSON.stringify(input) }) });
  return output === undefined ? [made] : [made, item(`${type}_output`, { call_id, output })];
}

export const search = (query) => item("web_search_call", { status: "completed", action: { type: "search", query } });

export const patchApplied = (call_id, changes) =>
  event("patch_apply_end", {
    call_id,
    turn_id: "",
    stdout: "",
    stderr: "",
    success: true,
    status: "completed",
    changes,
  });

export const settings = (cwd, sandbox_policy) => ({
  type: "turn_context",
  payload: { cwd, approval_policy: "on-request", sandbox_policy, model: "gpt-5.5", summary: "auto" },
});

export const rolledBack = (num_turns) => event("thread_rolled_back", { num_turns });

/** Writes a session as Codex did before it kept whole items, with a minute between one record and the next. */
export function saveRollout(codexHome, meta, records) {
  const timestamp = new Date(STARTED).toISOString();
  const payload = { timestamp, originator: "codex_cli_rs", cli_version: "0.118.0", source: "cli", ...meta };
  const lines = [{ type: "session_meta", payload }, ...records.flat()].map((record, index) =>
    JSON.stringify({ timestamp: new Date(STARTED + index * 60_000).toISOString(), ...record }),
  );
  const folder = join(codexHome, "sessions/2026/04/02");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `rollout-2026-04-02T09-00-00-${meta.id}.jsonl`), `${lines.join("\n")}\n`);
}
