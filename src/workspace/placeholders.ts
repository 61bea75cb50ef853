import { lstatSync } from "node:fs";
import { onDisk } from "./git.ts";

const IN_CLAUDE_FOLDER = `agents commands hooks launch.json loop.md output-styles routines scheduled_tasks.json
  settings.json settings.local.json skills workflows`;
const IN_FOLDER =
  ".bash_profile .bashrc .gitconfig .gitmodules .idea .mcp.json .profile .ripgreprc .vscode .zprofile .zshrc";

/**
 * A sandboxed command may not write these, as other programs run what they hold. On Linux, each that is missing is
 * blocked with an empty read-only file for as long as the command runs.
 */
export const PROTECTED_NAMES = [
  ...IN_FOLDER.split(" "),
  ...IN_CLAUDE_FOLDER.split(/\s+/).map((name) => `.claude/${name}`),
];

const PROTECTED = new RegExp(`(^|/)(${PROTECTED_NAMES.join("|").replaceAll(".", "\\.")})$`);

/** Returns whether a file that git has listed as untracked is such a placeholder, or was one a moment ago. */
export function isPlaceholder(folder: string, path: string): boolean {
  if (!PROTECTED.test(path)) return false;
  try {
    const stats = lstatSync(onDisk(folder, path));
    return stats.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0;
  } catch {
    return true;
  }
}
