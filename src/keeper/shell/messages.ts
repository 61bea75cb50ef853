import type { ShellSize, ToShell } from "../../protocol/shell.ts";

export type ShellSpec = { cwd: string } & ShellSize;

/**
 * A host writes these to a shell's runner, one to a line. The runner's own lines are a viewer's id, a space and a
 * `FromShell`, which the host passes on unparsed. A runner outlives an upgrade, so these may only be added to.
 */
export type ToRunner =
  /** A new host says this first, as the last one's viewers are gone. */
  | { type: "dropViewers" }
  | { type: "join"; viewer: string; room: ShellSize; takesSize?: boolean }
  | { type: "leave"; viewer: string }
  | (ToShell & { viewer: string });
