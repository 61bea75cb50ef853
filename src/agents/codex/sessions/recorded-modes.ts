import { stat } from "node:fs/promises";
import type { Mode } from "../../../protocol/mode.ts";
import { type Fields, fieldsOf, listOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import { rolloutFiles } from "./files.ts";

/** Codex writes its settings down at each turn, and whenever its terminal UI opens or changes them. */
const SETTINGS = /"type":"(turn_context|thread_settings_applied)"/;

/** Returns a session's last mode, which the app server tells only to whoever takes the session over. */
export async function recordedMode(codexHome: string, id: string): Promise<Mode | undefined> {
  return (await modesIn(await rolloutFiles(codexHome, id))).at(-1);
}

/** Gives a function that tells the modes recorded from now on. */
export async function watchModes(codexHome: string, id: string): Promise<() => Promise<Mode[]>> {
  const sizes = new Map<string, number>();
  for (const file of await rolloutFiles(codexHome, id)) sizes.set(file, (await stat(file)).size);
  return async () => modesIn(await rolloutFiles(codexHome, id), sizes);
}

async function modesIn(files: string[], starts?: Map<string, number>): Promise<Mode[]> {
  const modes: Mode[] = [];
  for (const file of files) {
    for await (const line of linesOf(file, starts?.get(file))) {
      if (!SETTINGS.test(line.bytes.toString("utf8", 0, 200))) continue;
      const payload = fieldsOf(recordOf(line).payload);
      modes.push(modeOf(fieldsOf(payload.thread_settings ?? payload)));
    }
  }
  return modes;
}

/** Whatever is not plainly wider counts as Ask. */
function modeOf(turn: Fields): Mode {
  if (fieldsOf(turn.collaboration_mode).mode === "plan") return "plan";
  const { type, file_system: files } = fieldsOf(turn.permission_profile);
  // Older versions record the sandbox by name, under either key.
  const policy = fieldsOf(type ? undefined : turn.sandbox_policy);
  const sandbox = policy.type ?? policy.mode;
  if (type === "disabled" || sandbox === "danger-full-access") return turn.approval_policy === "never" ? "full" : "ask";
  const writes =
    sandbox === "workspace-write" || listOf(fieldsOf(files).entries).some(({ access }) => access === "write");
  if (!writes || turn.approval_policy === "untrusted") return "ask";
  return turn.approvals_reviewer === "auto_review" ? "auto" : "edits";
}
