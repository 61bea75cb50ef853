import { isAbsolute } from "node:path";
import { z } from "zod";
import { DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import { MODES } from "../../protocol/mode.ts";

const text = z.string("Use text, in quotes.").trim().min(1, "It can't be empty.");
const table = z.record(z.string(), z.string("Use text, in quotes."), "Expected an object.");

const optionValue = z.preprocess(
  (value) => (typeof value === "boolean" ? (value ? "on" : "off") : value),
  z.string("Use text, in quotes, or true or false."),
);

const command = text.refine(
  (path) => isAbsolute(path) || /^~[\\/]/.test(path) || !/[\s\\/]/.test(path),
  'Use a program\'s name or its full path. Its arguments go in "args".',
);

const mapping = z.preprocess(
  (value) => (typeof value === "string" ? { id: value } : value),
  z.strictObject({ id: text, summary: text.optional() }, "Use the id of one of the agent's own modes, in quotes."),
);

/** These say how an ACP agent is run. They name a program, so only the file sets them, and no device reads them. */
export const PROFILE_FIELDS = {
  name: text.max(60).optional(),
  command: command.optional(),
  args: z.array(z.string("Use text, in quotes."), "Use a list, in square brackets.").optional(),
  env: table.optional(),
  options: z.record(z.string(), optionValue, "Expected an object.").optional(),
  chatOptions: z.array(text, "Use a list, in square brackets.").optional(),
  timeoutSeconds: z.number("Use a number of seconds above 0, up to 110.").positive().max(110).optional(),
  modes: z.partialRecord(z.enum(MODES), mapping, `Map any of: ${MODES.join(", ")}.`).optional(),
};

/** An id is part of a setting's name, and is typed in any case. */
export const AGENT_ID = /^[a-z][a-z0-9_-]{0,39}$/;

/** Each account is a set of variables. They may be secret, so only the file sets them, and no device reads them. */
export const ACCOUNTS = z.record(z.string(), table, "Expected an object.").superRefine((accounts, context) => {
  for (const [name, variables] of Object.entries(accounts)) {
    const refuse = (message: string) => context.addIssue({ code: "custom", path: [name], message });
    if (name === DEFAULT_ACCOUNT) refuse("That name stands for the host's own environment. Choose another.");
    else if (!AGENT_ID.test(name))
      refuse("A name begins with a small letter, and has small letters, digits, - and _ only.");
    // Node would refuse such a variable with an error that quotes it.
    else if (Object.entries(variables).some(([key, value]) => !/^\w+$/.test(key) || value.includes("\0"))) {
      refuse('Give each variable as "NAME": "value".');
    }
  }
});
