import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Journal } from "../../journal/journal.ts";
import {
  COMMANDS,
  COMMANDS_FILE,
  type CommandTexts,
  commandTexts,
  type ProjectCommand,
} from "../../protocol/project-commands.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import { parseJsonFile, readText } from "../settings/json-file.ts";

const FILE = COMMANDS.extend({ $schema: COMMANDS.shape.setup }).transform(({ $schema: _, ...fields }) => fields);

/** Throws a refusal that names the line if the file is broken. */
export function readCommandsFile(file: string): CommandTexts {
  const describeUnknown = (path: string[]) =>
    `Unknown field "${path.join(".")}". The fields are: ${Object.keys(COMMANDS.shape).join(", ")}.`;
  return commandTexts(parseJsonFile(file, readText(file), FILE, { describeUnknown }) ?? {});
}

/** Knows each project's commands, and which of them a person has accepted. A project is its main checkout's root. */
export class Commands {
  readonly #projects: Journal["projects"];

  constructor(journal: Pick<Journal, "projects">) {
    this.#projects = journal.projects;
  }

  /** The file is read each time, since an agent can edit it. A command that is kept in Reins replaces the file's. */
  list(project: string): ProjectCommand[] {
    const { commands: kept = {}, accepted = {} } = this.#projects.get(project);
    return Object.entries({ ...readCommandsFile(join(project, COMMANDS_FILE)), ...kept }).map(([name, text]) => ({
      name,
      text,
      source: name in kept ? "reins" : "file",
      acceptedBy: accepted[name]?.text === text ? accepted[name].by : null,
    }));
  }

  find(project: string, name: string): ProjectCommand | undefined {
    return this.list(project).find((command) => command.name === name);
  }

  /** `seen` is what the person was shown. Without it, they accept whatever the commands are now. */
  accept(project: string, by: Actor, seen?: CommandTexts): void {
    const current = Object.fromEntries(this.list(project).map(({ name, text }) => [name, text]));
    const changed = Object.keys(seen ?? {}).find((name) => current[name] !== seen?.[name]);
    if (changed) throw new Refusal("conflict", `The ${changed} command has changed since you saw it. Look again.`);
    this.#recordAcceptance(project, seen ?? current, by);
  }

  /** Keeps commands in Reins. Writing a command accepts it, and an empty one gives way to the file's. */
  save(project: string, by: Actor, changes: Record<string, string | null | undefined>, include?: string[]): void {
    const record = this.#projects.get(project);
    const withText = (texts: typeof changes) =>
      Object.fromEntries(Object.entries(texts).flatMap(([name, text]) => (text ? [[name, text]] : [])));
    const commands = withText({ ...record.commands, ...changes });
    this.#projects.update(project, { commands, include: include ?? record.include });
    this.#recordAcceptance(project, withText(changes), by);
  }

  /** Saving, even with nothing to save, answers the offer. */
  mayOffer(project: string): boolean {
    return !this.#projects.get(project).commands && !existsSync(join(project, COMMANDS_FILE));
  }

  #recordAcceptance(project: string, texts: CommandTexts, by: Actor): void {
    const added = Object.entries(texts).map(([name, text]) => [name, { text, by }]);
    if (!added.length) return;
    this.#projects.update(project, {
      accepted: { ...this.#projects.get(project).accepted, ...Object.fromEntries(added) },
    });
  }
}

export function notAccepted({ name, text }: ProjectCommand): Refusal {
  return new Refusal(
    "untrusted",
    `Nobody has accepted this text of the project's ${name} command: ${text}\nAccept it in the app, or with \`reins commands --accept\` in the project's folder.`,
  );
}
