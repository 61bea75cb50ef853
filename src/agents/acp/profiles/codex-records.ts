import { open, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Mode } from "../../../protocol/mode.ts";
import { type Fields, fieldsOf, listOf } from "../../fields.ts";

/** Codex writes its settings down at each turn, and whenever its terminal UI opens or changes them. */
const SETTINGS = /"type":"(turn_context|thread_settings_applied)"/;

/** A session's last mode. ACP does not tell it, and Codex's own file of the session does. */
export async function recordedMode(codexHome: string, id: string): Promise<Mode | undefined> {
  const file = await fileOf(codexHome, id);
  return file ? (await modesIn(file, 0)).at(-1) : undefined;
}

/** Gives a function that tells the modes recorded from now on. */
export async function watchModes(codexHome: string, id: string): Promise<() => Promise<Mode[]>> {
  const file = await fileOf(codexHome, id);
  const size = file ? (await stat(file)).size : 0;
  return async () => (file ? modesIn(file, size) : []);
}

/** A file that Codex has archived or compressed still counts. */
export async function isTranscriptGone(codexHome: string, id: string): Promise<boolean> {
  const list = (folder: string) =>
    readdir(join(codexHome, folder), { recursive: true }).catch((error) =>
      error.code === "ENOENT" ? [] : Promise.reject(error),
    );
  return ![...(await list("sessions")), ...(await list("archived_sessions"))].some((file) => file.includes(id));
}

async function fileOf(codexHome: string, id: string): Promise<string | undefined> {
  const folder = join(codexHome, "sessions");
  const name = (await readdir(folder, { recursive: true })).find((file) => file.endsWith(`-${id}.jsonl`));
  return name && join(folder, name);
}

async function modesIn(file: string, start: number): Promise<Mode[]> {
  const modes: Mode[] = [];
  for await (const line of (await open(file)).readLines({ start })) {
    if (!SETTINGS.test(line.slice(0, 200))) continue;
    const payload = fieldsOf(JSON.parse(line).payload);
    modes.push(modeOf(fieldsOf(payload.thread_settings ?? payload)));
  }
  return modes;
}

/** Whatever is not plainly wider counts as Ask. */
function modeOf(turn: Fields): Mode {
  if (fieldsOf(turn.collaboration_mode).mode === "plan") return "plan";
  const { type, file_system: files } = fieldsOf(turn.permission_profile);
  if (type === "disabled") return turn.approval_policy === "never" ? "full" : "ask";
  if (!listOf(fieldsOf(files).entries).some(({ access }) => access === "write")) return "ask";
  return turn.approvals_reviewer === "auto_review" ? "auto" : "edits";
}
