// A mod stands above the hooks of settings, plugins, skills and subagents, whenever they were added. This one lets them
// hear of a plan or a question, and drops what they reply. It takes permissions too: beneath any mod, hooks no longer
// race, and one that waits for a device would hold up the others.
//
// By `session.end` the UI has gone. So the mode is remembered as it changes, and the prompt box is read when the
// stand-in asks or is dismissed.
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
    await swapDraft($).catch(() => {});
    if (!question) return;
    chosen = await $.ui.ask(question, { options, header: "Subagent" }).catch(() => "");
  }
}

async function swapDraft($: ModApi): Promise<void> {
  const { text } = await tell($, await $.prompt.read(), SETTINGS.roles.draft);
  if (text) await $.prompt.fill({ text, mode: "append" });
}

/** Enter empties the box before the turn begins, so a paste counts as gone only once it has stayed away for a while. */
const LOOKS_UNTIL_GONE = 4;
let looksLeft = 0;
let submitting = 0;

async function notePaste($: ModApi): Promise<void> {
  const holds = new RegExp(SETTINGS.foldedPaste).test((await $.prompt.read()).text);
  const held = looksLeft > 0;
  looksLeft = holds || (held && submitting) ? LOOKS_UNTIL_GONE : Math.max(0, looksLeft - 1);
  if (held !== looksLeft > 0) await $.fs.write(SETTINGS.notes.paste, held ? "" : "held");
}

let mode = "";
/** A resumed session starts from an earlier total, so only what is added counts. */
let sessionUsd: number | undefined;
let spentUsd = 0;

export function register(on: On): void {
  on("session.start", async ($, start, next) => {
    const first = await $.state.get({ plugin: "engine", key: "mode" }).catch(() => undefined);
    mode ||= first?.value ?? "";
    if (SETTINGS.hasDraft) await swapDraft($).catch(() => {});
    standIn($).catch(() => {});
    notePaste($).catch(() => {});
    // Deleting a placeholder is an edit, and to hear of those would slow every key.
    $.clock.every(200, () => looksLeft && notePaste($).catch(() => {}));
    return next(start);
  });
  on("state.set", { plugin: "engine", key: "mode" }, async ($, change, next) => {
    mode = change.value ?? "";
    await $.fs.write(SETTINGS.notes.changed, mode).catch(() => {});
    return next(change);
  });
  on("prompt.change", ($, change, next) => {
    notePaste($).catch(() => {});
    return next(change);
  });
  on("prompt.submit", (_, prompt, next) => {
    submitting++;
    return next(prompt).finally(() => submitting--);
  });
  on("turn.start", async ($, turn, next) => {
    sessionUsd ??= (await $.session.usage().catch(() => undefined))?.cost?.usd;
    return next(turn);
  });
  on("session.measure", async ($, measure, next) => {
    const usd = measure.cost?.usd ?? 0;
    if (sessionUsd !== undefined && usd > sessionUsd) {
      spentUsd += usd - sessionUsd;
      sessionUsd = usd;
      await $.fs.write(SETTINGS.notes.cost, `${spentUsd}`).catch(() => {});
    }
    return next(measure);
  });
  on("session.end", async ($, end, next) => {
    sessionUsd = undefined;
    await $.fs.write(SETTINGS.notes.left, mode).catch(() => {});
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
