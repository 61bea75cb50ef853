import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FOR_A_PERSON } from "../translate/rules.ts";
import { DRAFT } from "./draft.ts";
import type { HookListener } from "./hook-listener.ts";
import { type ModeNote, modeNoteFile } from "./mode-notes.ts";
import { STAND_IN } from "./stand-in.ts";

/** Marks a request as the mod passes it down, since our own hook is among those that hear of it there. */
export const PASSED_DOWN = "heard_by_reins";

/**
 * A mod stands above the hooks of settings, plugins, skills and subagents, whenever they were added. This one lets them
 * hear of a plan or a question, and drops what they reply. It takes permissions too: beneath any mod, hooks no longer
 * race, and one that waits for a device would hold up the others.
 *
 * By `session.end` the UI has gone. So the mode is remembered as it changes, and the prompt box is read when the
 * stand-in is dismissed.
 */
function source(door: HookListener, hasDraft: boolean): string {
  const { command, args } = door.hook();
  const fileOf = (note: ModeNote) => JSON.stringify(modeNoteFile(door.folder, note));
  return `async function tell($, input, ...role) {
  const argv = [...${JSON.stringify([command, ...args])}, ...role];
  let reply = "";
  for await (const { stream, text } of $.process.spawn({ argv, input: JSON.stringify(input) })) {
    if (stream === "stdout") reply += text;
  }
  return JSON.parse(reply || "{}");
}

async function standIn($) {
  for (let chosen = ""; ; ) {
    const { question, options } = await tell($, { chosen }, "${STAND_IN}");
    if (!question) return;
    chosen = await $.ui.ask(question, { options, header: "Subagent" }).catch(() => "");
  }
}

async function swapDraft($) {
  const { text } = await tell($, await $.prompt.read(), "${DRAFT}");
  if (text) await $.prompt.fill({ text, mode: "append" });
}

let mode = "";

export function register(on) {
  on("session.start", async ($, start, next) => {
    const first = await $.state.get({ plugin: "engine", key: "mode" }).catch(() => ({}));
    mode ||= first.value ?? "";
    if (${hasDraft}) await swapDraft($).catch(() => {});
    standIn($).then(() => swapDraft($)).catch(() => {});
    return next(start);
  });
  on("state.set", { plugin: "engine", key: "mode" }, async ($, change, next) => {
    mode = change.value ?? "";
    await $.fs.write(${fileOf("changed")}, mode).catch(() => {});
    return next(change);
  });
  on("session.end", async ($, end, next) => {
    await $.fs.write(${fileOf("left")}, mode).catch(() => {});
    return next(end);
  });
  on("classic.PreToolUse", { tool: ${JSON.stringify(FOR_A_PERSON)} }, async ($, call, next) => {
    await next(call).catch(() => {});
    return { ask: "" };
  });
  on("classic.PermissionRequest", ($, call, next) => {
    const theirs = next({ ...call, ${PASSED_DOWN}: true }).catch(() => ({}));
    const ours = tell($, call).then(
      ({ hookSpecificOutput }) => (hookSpecificOutput ? { decision: hookSpecificOutput.decision } : {}),
      () => ({}),
    );
    if (${JSON.stringify(FOR_A_PERSON)}.includes(call.tool_name)) return ours;
    return Promise.race([ours, theirs.then((reply) => (reply.decision ? reply : ours))]);
  }).catch(() => ({}));
}
`;
}

/** Resolves with the folder for `--plugin-dir`. */
export async function writeMod(door: HookListener, hasDraft: boolean): Promise<string> {
  const folder = join(door.folder, "reins");
  const manifest = { name: "reins", description: "Leaves plans and questions to a person, here or on a device." };
  const files = {
    ".claude-plugin/plugin.json": JSON.stringify(manifest),
    "hooks/hooks.json": JSON.stringify({ modules: ["./mod.js"] }),
    "hooks/mod.js": source(door, hasDraft),
  };
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  return folder;
}
