import { userInfo } from "node:os";
import { basename } from "node:path";
import { shellQuote } from "../core/shell-quote.ts";
import type { Command } from "./programs.ts";

type Environment = Record<string, string | undefined>;

/** `printedMark` is the mark as this shell prints it. */
export type ShellCommand = Command & { env: Environment; printedMark: string };

const POSIX_SHELL = /^(ba|z|da|m?k|a)?sh$/;

/** A system's profile may replace the `PATH`, and the host's own folders must not be lost by that. */
const AFTER_LOGIN =
  'case ":$PATH:" in *":$REINS_JOB_PATH:"*) ;; *) PATH="$REINS_JOB_PATH:$PATH" ;; esac; exec "$REINS_JOB_SHELL" -i -c "$REINS_JOB_SCRIPT"';

/**
 * The subshell keeps the person's functions, such as `nvm`, but is not interactive, so it obeys signals. Aliases are
 * dropped because one such as `rm -i` would wait for an answer.
 */
const SCRIPT =
  'unalias -a; (printf %s "$REINS_JOB_MARK"; cd "$REINS_JOB_FOLDER" || exit; set -- "$REINS_JOB_COMMAND"; unset REINS_JOB_PATH REINS_JOB_SHELL REINS_JOB_SCRIPT REINS_JOB_MARK REINS_JOB_FOLDER REINS_JOB_COMMAND; eval "set --; $1") 2>&1';

/**
 * Lists the ways to run a command, best first. Each prints `mark` as the command begins, so that what start-up files
 * print can be dropped, and one that never gives the shell back (`exec tmux`) is not taken for a success.
 *
 * The person's shell starts as a login shell and then as an interactive one, as it does in a terminal. Version managers
 * such as nvm and mise are set up by either. A project's commands are always in POSIX syntax, since a team shares them.
 */
export function shellCommands(text: string, cwd: string, mark: string, env: Environment): ShellCommand[] {
  if (process.platform === "win32") {
    const args = ["/d", "/s", "/c", `"echo ${mark}& ${text}"`];
    return [{ command: env.ComSpec ?? "cmd.exe", args, env, printedMark: `${mark}\r\n` }];
  }
  const shell = env.SHELL ?? "/bin/sh";
  const withJob = {
    ...env,
    REINS_JOB_PATH: env.PATH,
    REINS_JOB_SHELL: shell,
    REINS_JOB_SCRIPT: SCRIPT,
    REINS_JOB_MARK: mark,
    REINS_JOB_FOLDER: cwd,
    REINS_JOB_COMMAND: text,
  };
  const args = POSIX_SHELL.test(basename(shell))
    ? ["-l", "-c", AFTER_LOGIN]
    : ["-l", "-i", "-c", "exec /bin/sh -c 'eval \"$REINS_JOB_SCRIPT\"'"];
  return [
    { command: shell, args, env: withJob, printedMark: mark },
    { command: "/bin/sh", args: ["-c", SCRIPT], env: withJob, printedMark: mark },
  ];
}

/** Makes a job's command run in a folder below the job's own. */
export function inSubfolder(folder: string, command: string, platform = process.platform): string {
  // Windows's `cmd` knows only double quotes, which no name there can hold.
  return `cd ${platform === "win32" ? `"${folder}"` : shellQuote(`./${folder}`)} && ${command}`;
}

/** Returns the shell that a terminal starts. */
export function terminalShell(): Command {
  if (process.platform === "win32") return { command: process.env.ComSpec ?? "cmd.exe", args: [] };
  return { command: personsShell(), args: ["-l"] };
}

/** A service manager may set no SHELL. */
export function personsShell(): string {
  try {
    return process.env.SHELL || userInfo().shell || "/bin/sh";
  } catch {
    // A container may run as a user that the system does not list.
    return "/bin/sh";
  }
}
