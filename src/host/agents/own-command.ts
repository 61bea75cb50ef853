import { delimiter, dirname, join } from "node:path";
import type { Environment } from "../../agents/agent.ts";
import { CHILDREN_GUIDE, guideFile } from "../../agents/children-guide.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { nodeCommand } from "../../system/programs.ts";
import { replaceFile } from "../../system/replace-file.ts";
import { SYSTEM } from "../../system/traits.ts";

/** Returns the agents' environment, in which `reins` runs `program`, however that was installed. */
export function withOwnCommand(env: Environment, home: string, program: string): Environment {
  const folder = join(home, "cache", "bin");
  const { command, args } = nodeCommand([program]);
  const words = [command, ...args];
  if (SYSTEM.hasPosixShell) save(join(folder, "reins"), `#!/bin/sh\nexec ${words.map(shellQuote).join(" ")} "$@"\n`);
  else save(join(folder, "reins.cmd"), `@"${words.join('" "')}" %*\r\n`);
  save(guideFile(home), CHILDREN_GUIDE);
  return {
    ...env,
    PATH: [folder, env.PATH ?? "/usr/bin:/bin"].join(delimiter),
    ...(SYSTEM.profileReplacesPath && { BASH_ENV: afterProfile(folder, env.BASH_ENV) }),
  };
}

/** Codex runs commands in a login shell, and on Debian the profile replaces `PATH`. Bash reads `BASH_ENV` after that. */
function afterProfile(folder: string, own: string | undefined): string {
  const file = join(dirname(folder), "bash-env");
  // Bash expands the variable as if it stood in double quotes.
  const value = file.replace(/[$`\\]/g, "\\$&");
  const theirs = own && own !== value ? `[ ! -r "${own}" ] || . "${own}"\n` : "";
  save(file, `${theirs}case ":$PATH:" in *:${shellQuote(folder)}:*) ;; *) PATH=${shellQuote(folder)}:$PATH ;; esac\n`);
  return value;
}

/** An agent of the last host may be reading the file just now. */
function save(file: string, text: string): void {
  try {
    replaceFile(file, text, { mode: 0o700 });
  } catch {
    // A full disk is no reason to go without a host, and the last host's file is still there.
  }
}
