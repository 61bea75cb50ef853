import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { findProgram } from "./programs.ts";

const INSTALL = "Run `sudo apt install bubblewrap socat`, or the same with your system's package manager.";
const ALLOW_NAMESPACES =
  "On Ubuntu, run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. A container needs user namespaces.";
const PROBE = ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "/bin/sh", "-c", ":"];

/** A failure is not kept, as the person may fix it at any moment. */
const working = new Set<string>();

/** Says why this machine can't sandbox a command, and how to fix that. */
export async function sandboxProblem(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (process.platform === "darwin") return undefined;
  if (process.platform !== "linux") return "It needs macOS or Linux. On Windows, run Reins in WSL 2.";
  const bwrap = findProgram("bwrap", env);
  if (!bwrap || !findProgram("socat", env)) return `It needs bubblewrap and socat. ${INSTALL}`;
  if (working.has(bwrap)) return undefined;
  try {
    await promisify(execFile)(bwrap, PROBE, { env: {}, timeout: 30_000 });
    working.add(bwrap);
    return undefined;
  } catch (error) {
    const said = (error as { stderr?: string }).stderr?.replace(/\s+/g, " ").trim().slice(0, 200);
    return `Bubblewrap can't start here (${said || "no answer"}). ${ALLOW_NAMESPACES}`;
  }
}
