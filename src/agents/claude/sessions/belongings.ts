import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Environment, SessionRef } from "../../agent.ts";
import { type Fields, fieldsOf, textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import { configFolder } from "../environment.ts";
import { readSettings } from "../settings.ts";
import { storedTodos, todoFolder } from "../transcripts.ts";
import { type TodoList, todosAfter } from "../translate/todos.ts";
import { blocksOf } from "./entries.ts";
import { findTranscript } from "./files.ts";

const TASK_STATUSES = { pending: "pending", active: "in_progress", done: "completed" };

/** A session's plan and to-do list live in files of their own. This follows what they held at each record. */
export class Belongings {
  /** The plan file's name, without its ending. */
  planName = "";
  #plan = "";
  #todos: TodoList = new Map();
  readonly #calls = new Map<unknown, Fields>();

  follow(record: Fields): void {
    if (/^[\w-]+$/.test(textOf(record.slug))) this.planName = textOf(record.slug);
    for (const block of blocksOf(record)) {
      if (block.type === "tool_use") this.#calls.set(block.id, block);
      const call = this.#calls.get(block.tool_use_id);
      this.#calls.delete(block.tool_use_id);
      if (call && !block.is_error) this.#apply(textOf(call.name), fieldsOf(call.input), fieldsOf(record.toolUseResult));
    }
  }

  /**
   * Gives a copy its own plan and to-do list. The source's files serve only a whole copy, as they are ahead of any cut.
   */
  async giveTo(env: Environment, copy: { id: string; planName: string; source: string; isWhole: boolean }) {
    const plans = join(configFolder(env), "plans");
    const stored = copy.isWhole && (await readFile(join(plans, `${this.planName}.md`), "utf8").catch(() => ""));
    const plan = stored || this.#plan;
    if (plan) await createFile(plans, `${copy.planName}.md`, plan);

    for (const [id, { text, status }] of copy.isWhole ? await storedTodos(env, copy.source) : this.#todos) {
      if (!/^\d+$/.test(id)) continue;
      const task = { description: text, ...(await readSettings(join(todoFolder(env, copy.source), `${id}.json`))) };
      const links = { blocks: [], blockedBy: [] };
      const own = { ...(copy.isWhole ? { ...links, ...task } : { ...task, ...links }), id, subject: text };
      await createFile(
        todoFolder(env, copy.id),
        `${id}.json`,
        JSON.stringify({ ...own, status: TASK_STATUSES[status] }),
      );
    }
  }

  #apply(tool: string, input: Fields, result: Fields): void {
    if (tool.startsWith("Task")) this.#todos = todosAfter(this.#todos, tool, input, result);
    if (tool === "ExitPlanMode") this.#plan = textOf(result.plan) || this.#plan;
    if (basename(textOf(input.file_path)) !== `${this.planName}.md`) return;
    if (tool === "Write") this.#plan = textOf(input.content);
    if (tool !== "Edit") return;
    const replace = input.replace_all ? "replaceAll" : "replace";
    this.#plan = this.#plan[replace](textOf(input.old_string), () => textOf(input.new_string));
  }
}

/** Returns the session's transcript, with where its subagents, plans, to-do list and the files' backups are kept. */
export async function sessionFiles(env: Environment, session: SessionRef): Promise<string[]> {
  const transcript = await findTranscript(env, session);
  if (!transcript) return [];
  const { file, size } = transcript;
  const root = configFolder(env);
  const plans = new Set<string>();
  for await (const line of linesOf(file, 0, size)) {
    const name = line.bytes.includes('"slug"') ? textOf(recordOf(line).slug) : "";
    if (/^[\w-]+$/.test(name)) plans.add(join(root, "plans", `${name}.md`));
  }
  const folders = [file.replace(/\.jsonl$/, ""), todoFolder(env, session.id), join(root, "file-history", session.id)];
  return [...folders, ...plans, file];
}

export async function removeSession(env: Environment, session: SessionRef): Promise<void> {
  // The id becomes a part of each path.
  if (!/^[\w-]+$/.test(session.id)) return;
  const files = await sessionFiles(env, session);
  for (const path of [join(configFolder(env), "session-env", session.id), ...files]) {
    await rm(path, { recursive: true, force: true });
  }
}

export async function createFile(folder: string, name: string, content: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, name), content, { flag: "wx", mode: 0o600 });
}
