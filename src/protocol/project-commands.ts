import { z } from "zod";
import type { Actor } from "./request.ts";

export const COMMANDS_FILE = "reins.json";

const COMMAND_CHARS = 10_000;

/** A person must be able to see all of what they accept, so a command has no invisible characters. */
const command = z
  .string("Use a command, in quotes.")
  .max(COMMAND_CHARS, `A command has at most ${COMMAND_CHARS.toLocaleString("en")} characters. Put it in a script.`)
  .transform((text) => text.replaceAll("\r\n", "\n").trim())
  .refine(
    (text) => !/(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/u.test(text),
    "A command can't hold control characters. In JSON, write a backslash as two.",
  )
  .nullish();

const serverName = z.string().regex(/^\w[\w.:-]{0,49}$/);
const SERVERS_HELP = 'Use an object of one-word names and commands, such as { "web": "npm run dev" }.';

/** `reins.json` has these fields, and so does what a person keeps in Reins. `null` and `""` mean no command. */
export const COMMANDS = z.strictObject(
  { setup: command, teardown: command, check: command, dev: z.record(serverName, command, SERVERS_HELP).nullish() },
  "Expected an object.",
);

export type CommandFields = z.output<typeof COMMANDS>;

/** A name is `setup`, `teardown`, `check`, or `dev.` and a server's name. */
export type CommandTexts = Record<string, string>;

export type Acceptance = { text: string; by: Actor };

export type ProjectCommand = {
  name: string;
  text: string;
  source: "file" | "reins";
  /** This is `null` until a person has accepted this very text. */
  acceptedBy: Actor | null;
};

export type ProjectCommands = {
  project: string;
  commands: ProjectCommand[];
  /** A new worktree gets these ignored files, beside those that `.worktreeinclude` names. */
  include: string[];
  /** Reins guesses this for a project that has no commands, until a person has taken or declined it. */
  offer: { commands: CommandTexts; include: string[] } | null;
};

export function commandTexts({ dev, ...named }: CommandFields): CommandTexts {
  const servers = Object.entries(dev ?? {}).map(([name, text]) => [`dev.${name}`, text]);
  return Object.fromEntries([...Object.entries(named), ...servers].filter(([, text]) => text));
}

/** A change names only what differs. `null` removes a command from those that are kept in Reins. */
export const COMMAND_CHANGES = z.record(
  z.string().regex(/^(setup|teardown|check|dev\.\w[\w.:-]{0,49})$/),
  command,
  "A command's name is setup, teardown, check or dev.NAME.",
);
