import { z } from "zod";
import { chat, method, stream } from "./method.ts";
import { SHELL_LIMITS, type Shell, type ToShell } from "./shell.ts";

const shell = z.uuid("That is not a shell's id.");

const size = { cols: z.int().min(2).max(SHELL_LIMITS.cols), rows: z.int().min(1).max(SHELL_LIMITS.rows) };
const room = z.strictObject(size);

export const TO_SHELL = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("input"), text: z.string().max(SHELL_LIMITS.inputChars) }),
  z.strictObject({ type: z.literal("room"), ...size }),
  z.strictObject({ type: z.literal("drawn") }),
]) satisfies z.ZodType<ToShell>;

/** These methods are about the shells of a chat's workspace. */
export const SHELL_METHODS = {
  "shell/list": method<Shell[]>("person")({ chat }),
  /** With `reuse`, this returns the workspace's first shell if it has one. */
  "shell/open": method<Shell>("person")({ chat, reuse: z.boolean().optional(), room: room.optional() }),
  /** This opens a stream of `ToShell` and `FromShell`. A lone viewer sets the size, as does one that `takesSize`. */
  "shell/attach": method<null>("person")({ shell, stream, room, takesSize: z.boolean().optional() }),
  /** This returns once the shell and all that runs in it have ended. */
  "shell/close": method<null>("person")({ shell }),
};
