// Several features take these parameters. Those that nearly all take are in `method.ts`.
import { z } from "zod";
import { ROLES } from "./access.ts";
import { TOO_MANY_ATTACHMENTS } from "./attachment.ts";
import { LIMITS, promptProblem } from "./limits.ts";
import { name, path } from "./method.ts";
import { parseMode, unknownModeMessage } from "./mode.ts";

export const mode = name.transform((text, context) => {
  const parsed = parseMode(text);
  if (!parsed) context.addIssue(unknownModeMessage(text));
  return parsed ?? z.NEVER;
});

export const message = z.string().superRefine((text, context) => {
  const problem = promptProblem(text);
  if (problem) context.addIssue(problem);
});

/** Chosen by the client, and the name of a folder on the host. */
export const attachment = z.string().regex(/^[a-z0-9-]{16,64}$/, "That is not an attachment's id.");

export const attachments = z.array(attachment).max(LIMITS.attachments, TOO_MANY_ATTACHMENTS).optional();

export const paths = z.array(path.regex(/^[^\0]*$/)).max(10_000);

/** `pick` names flagged files that go too, or `pickAll` all of them. `skip` names files that stay. */
export const undoSelection = { pick: paths.optional(), pickAll: z.boolean().optional(), skip: paths.optional() };

export const role = z.enum(ROLES, `Use one of these roles: ${ROLES.join(", ")}.`);
