import { type ChildProcess, execFile } from "node:child_process";
import { join } from "node:path";

/** `path` starts at the shim's folder. Without `nodeArgs`, the target is a program of its own. */
export type ShimTarget = { path: string[]; nodeArgs?: string[] };

const SHIM_CALL = /(?:"%_prog%" (.*?) |^)"%dp0%\\([^"]+)" +%\*\s*$/m;
const SPELLINGS = ["PATH", "ComSpec", "SystemRoot", "ProgramFiles", "ProgramFiles(x86)"];
const TASKKILL_MS = 5_000;

/**
 * Windows ignores the case of a variable's name, but a copy of `process.env` does not. It has `Path` from PowerShell and
 * `COMSPEC` from Git Bash, so this gives the names that Reins reads one spelling.
 */
export function respellVariables(env = process.env, platform = process.platform): void {
  if (platform !== "win32") return;
  for (const [given, value] of Object.entries(env)) {
    const name = SPELLINGS.find((each) => each.toUpperCase() === given.toUpperCase());
    if (!name || name === given) continue;
    delete env[given];
    env[name] = value;
  }
}

/** Reads a batch file that npm wrote for a package's program. Any other batch file gives nothing. */
export function shimTarget(text: string): ShimTarget | undefined {
  const [, flags, target] = SHIM_CALL.exec(text) ?? [];
  if (!target) return undefined;
  const path = target.split("\\");
  if (flags === undefined) return { path };
  return text.includes('SET "_prog=node"') ? { path, nodeArgs: flags.split(" ").filter(Boolean) } : undefined;
}

/** If `taskkill` is missing, forbidden or stuck, the process itself is still ended, so that nobody waits for it. */
export function endWindowsTree(
  child: ChildProcess,
  systemRoot = process.env.SystemRoot ?? "C:\\Windows",
): Promise<void> {
  const program = join(systemRoot, "System32", "taskkill.exe");
  return new Promise((resolve) => {
    execFile(program, ["/pid", String(child.pid), "/t", "/f"], { timeout: TASKKILL_MS, windowsHide: true }, (error) => {
      if (error) child.kill("SIGKILL");
      resolve();
    });
  });
}
