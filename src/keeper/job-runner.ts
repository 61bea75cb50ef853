import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { constants } from "node:os";
import type { JobExit } from "../protocol/job.ts";
import { personsShell, type ShellCommand, shellCommands } from "../system/job-shell.ts";
import { SYSTEM } from "../system/traits.ts";
import { JobFolder } from "./job-folder.ts";
import { type JobSandbox, openSandbox } from "./job-sandbox.ts";

/** The commands run one after another, until one fails. */
export type RunnerSpec = { folder: string; cwd: string; commands: string[]; sandbox?: JobSandbox };

/** The host hears at most this often that the log has grown. */
const NOTIFY_MS = 100;
/** A child in the background can hold the output open long after its command has ended. */
const DRAIN_MS = 200;
const SIGNAL_EXIT = 128;

/**
 * This is the first process of a job. The keeper holds it as it would an agent, so a keeper of any release can. It
 * writes the log and the exit to disk, and never waits for a host: its own output is only a line for each change.
 */
export async function runJob({ folder, cwd, commands, sandbox }: RunnerSpec): Promise<void> {
  const files = new JobFolder(folder);
  let isNotifying = false;
  const log = (text: string) => {
    files.append(text);
    if (isNotifying) return;
    isNotifying = true;
    setTimeout(() => {
      isNotifying = false;
      process.stdout.write("\n");
    }, NOTIFY_MS);
  };

  const opened = sandbox && (await openSandbox(cwd, sandbox));
  let result: Result = { exitCode: 0 };
  for (const command of commands) {
    if (commands.length > 1) log(`$ ${command}\n`);
    result = await runCommand(opened ? await opened.wrap(command) : command, cwd, log);
    if (result.exitCode !== 0) break;
  }
  await opened?.close();
  files.writeExit({ ...result, at: Date.now() });
  // The keeper now ends whatever the commands have left running.
  process.exit();
}

type Result = Omit<JobExit, "at">;

async function runCommand(text: string, cwd: string, log: (text: string) => void): Promise<Result> {
  const mark = randomUUID();
  const env = { ...process.env, SHELL: personsShell() };
  for (const shell of shellCommands(text, cwd, mark, env)) {
    const exitCode = await runAfterMark(shell, cwd, log);
    if (exitCode !== undefined) return { exitCode };
  }
  return { exitCode: null, problem: "No shell could be started." };
}

/** Returns nothing if the command never began. Its input is empty, so one that asks a question fails at once. */
async function runAfterMark(shell: ShellCommand, cwd: string, log: (text: string) => void) {
  const mark = shell.printedMark;
  const child = spawn(shell.command, shell.args, {
    cwd,
    env: shell.env,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
    windowsVerbatimArguments: true,
  });
  let beforeMark: string | undefined = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    if (beforeMark === undefined) return log(text);
    const seen = beforeMark + text;
    const index = seen.indexOf(mark);
    beforeMark = index < 0 ? seen.slice(-mark.length) : undefined;
    if (index >= 0) log(seen.slice(index + mark.length));
  });
  // From a POSIX shell the command's errors come with its output, and this carries only the shell's own complaints.
  child.stderr.setEncoding("utf8").on("data", (text: string) => !SYSTEM.hasPosixShell && log(text));
  const closed = once(child, "close").catch(() => {});
  const [code, signal] = await once(child, "exit").catch(() => []);
  await Promise.race([closed, new Promise((resolve) => setTimeout(() => setImmediate(resolve), DRAIN_MS))]);
  if (beforeMark !== undefined) return undefined;
  return (code as number | null) ?? SIGNAL_EXIT + constants.signals[signal as NodeJS.Signals];
}
