import { existsSync, lstatSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { contains } from "../../workspace/containment.ts";
import { fieldsOf, textOf } from "../fields.ts";

/** Claude Code's sandbox binds only commands. This holds its other tools to the same bounds, whatever a rule allows. */
export type Confinement = { writable: string[]; hidden: string[]; readable: string[] };

type Call = { tool_name: string; tool_input: unknown; cwd: string };

export const LEAVES_SANDBOX = "This would run outside the sandbox.";

/** Says how a call would leave the sandbox, if it would. */
export function wayOut({ writable, hidden, readable }: Confinement, call: Call): string | undefined {
  const { tool_name: tool, cwd } = call;
  const input = fieldsOf(call.tool_input);
  if (input.dangerouslyDisableSandbox || tool === "EnterWorktree" || tool === "PowerShell") return LEAVES_SANDBOX;
  const edits = ["Write", "Edit", "NotebookEdit"].includes(tool);
  if (!edits && !["Read", "Grep", "Glob"].includes(tool)) return undefined;

  const located = (base: string, given: unknown) =>
    resolve(
      base,
      textOf(given)
        .trim()
        .replace(/^~(?=$|\/)/, homedir),
    );
  const named = located(cwd, input.file_path ?? input.notebook_path ?? input.path);
  // A pattern can name a folder of its own.
  const path = throughLinks(
    tool === "Glob" ? located(named, textOf(input.pattern).replace(/[^/]*[*?[{].*/s, "")) : named,
  );
  const isIn = (folders: string[]) => path !== undefined && folders.some((folder) => contains(folder, path));
  if (edits) return isIn(writable) ? undefined : "This file is outside the sandbox.";
  const reachesHidden = path === undefined || isIn(hidden) || hidden.some((each) => contains(path, each));
  return reachesHidden && !isIn(readable) ? "The sandbox hides files that this would read." : undefined;
}

/** Returns where a path leads, although its end may not exist yet. A broken link could lead anywhere. */
function throughLinks(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  const parent = throughLinks(dirname(path));
  const isBroken =
    parent && lstatSync(parent, { throwIfNoEntry: false })?.isDirectory() && lstatSync(path, { throwIfNoEntry: false });
  return parent === undefined || isBroken ? undefined : join(parent, basename(path));
}
