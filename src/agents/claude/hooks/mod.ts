// A mod stands above the hooks of settings, plugins, skills and subagents, whenever they were added. This one lets them
// hear of a plan or a question, and drops what they reply. It takes permissions too: beneath any mod, hooks no longer
// race, and one that waits for a device would hold up the others.
//
// By `session.end` the UI has gone. So the mode is remembered as it changes, and the prompt box is read when the
// stand-in is dismissed.
import { FOR_A_PERSON } from "../translate/rules.ts";
import type { ModApi, ModSettings, On } from "./mod-api.ts";

declare const SETTINGS: ModSettings;

type Reply = { question?: string; options?: string[]; text?: string; hookSpecificOutput?: { decision: unknown } };

async function tell($: ModApi, input: object, ...role: string[]): Promise<Reply> {
  const argv = [...SETTINGS.hookCommand, ...role];
  let reply = "";
  for await (const { stream, text } of $.process.spawn({ argv, input: JSON.stringify(input) })) {
    if (stream === "stdout") reply += text;
  }
  return JSON.parse(reply || "{}");
}

async function standIn($: ModApi): Promise<void> {
  for (let chosen = ""; ; ) {
    const { question, options } = await tell($, { chosen }, SETTINGS.roles.standIn);
    if (!question) return;
    chosen = await $.ui.ask(question, { options, header: "Subagent" }).catch(() => "");
  }
}

async function swapDraft($: ModApi): Promise<void> {
  const { text } = await tell($, await $.prompt.read(), SETTINGS.roles.draft);
  if (text) await $.prompt.fill({ text, mode: "append" });
}

let mode = "";

export function register(on: On): void {
  on("session.start", async ($, start, next) => {
    const first = await $.state.get({ plugin: "engine", key: "mode" }).catch(() => undefined);
    mode ||= first?.value ?? "";
    if (SETTINGS.hasDraft) await swapDraft($).catch(() => {});
    standIn($)
      .then(() => swapDraft($))
      .catch(() => {});
    return next(start);
  });
  on("state.set", { plugin: "engine", key: "mode" }, async ($, change, next) => {
    mode = change.value ?? "";
    await $.fs.write(SETTINGS.modeFiles.changed, mode).catch(() => {});
    return next(change);
  });
  on("session.end", async ($, end, next) => {
    await $.fs.write(SETTINGS.modeFiles.left, mode).catch(() => {});
    return next(end);
  });
  on("classic.PreToolUse", { tool: FOR_A_PERSON }, async (_, call, next) => {
    await next(call).catch(() => {});
    return { ask: "" };
  });
  on("classic.PermissionRequest", ($, call, next) => {
    const theirs = next({ ...call, [SETTINGS.passedDown]: true }).catch(() => undefined);
    const ours = tell($, call).then(
      ({ hookSpecificOutput }) => (hookSpecificOutput ? { decision: hookSpecificOutput.decision } : {}),
      () => ({}),
    );
    if (FOR_A_PERSON.includes(call.tool_name ?? "")) return ours;
    return Promise.race([ours, theirs.then((reply) => (reply?.decision ? reply : ours))]);
  }).catch(() => ({}));
}
