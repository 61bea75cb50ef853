/** A shell is a terminal in a workspace. `number` is the lowest that was free there when it was opened. */
export type Shell = { id: string; number: number };

export type ShellSize = { cols: number; rows: number };

export const SHELL_LIMITS = { perWorkspace: 8, cols: 500, rows: 200, scrollback: 2_000, inputChars: 32_000 };

/** Each chunk that a viewer writes to a shell's stream is one of these, as JSON. */
export type ToShell =
  | { type: "input"; text: string }
  /** This is the room that the viewer has. The shell takes it once that viewer types. */
  | ({ type: "room" } & ShellSize)
  /** This answers a `confirm`, once all before that has been drawn. */
  | { type: "drawn" };

/** Each chunk that a viewer reads is one of these. No `text` makes a terminal reply, or write the clipboard. */
export type FromShell =
  /** The text draws the whole screen on a terminal that has been reset. A viewer gets this first, and when it lags. */
  | ({ type: "screen"; text: string } & ShellSize)
  | { type: "output"; text: string }
  | ({ type: "size" } & ShellSize)
  | { type: "confirm" }
  /** The code is `null` if the shell was closed, or could not start. */
  | { type: "exit"; exitCode: number | null; problem?: string };
