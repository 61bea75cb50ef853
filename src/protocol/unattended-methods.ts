import { z } from "zod";
import type { Chat } from "./chat.ts";
import { DURATION_HELP, LONGEST_LIMIT_SECONDS } from "./duration.ts";
import { chat, method } from "./method.ts";
import { COMMANDS } from "./project-commands.ts";
import { COST_HELP, MOST_ROUNDS } from "./unattended.ts";

const ROUNDS_HELP = `Use a number of rounds from 0 to ${MOST_ROUNDS}.`;

/** Without a command, it is the project's check. Only a person with the Full role can name one. */
export const CHECK_CHOICE = z.object({
  command: COMMANDS.shape.check.refine((text) => text !== "", "The check's command is empty."),
  rounds: z.int(ROUNDS_HELP).min(0, ROUNDS_HELP).max(MOST_ROUNDS, ROUNDS_HELP).optional(),
});

export const BUDGET_LIMITS = z.object({
  usd: z.number(COST_HELP).positive(COST_HELP).optional(),
  seconds: z.number(DURATION_HELP).min(1, DURATION_HELP).max(LONGEST_LIMIT_SECONDS, DURATION_HELP).optional(),
});

export const UNATTENDED_METHODS = {
  /** The check runs after each later turn. `null` turns that off. */
  "chat/setCheck": method<Chat>("person")({ chat, check: CHECK_CHOICE.nullable() }),
  /** This replaces both limits. A chat that its budget has stopped goes on, if there is room now. */
  "chat/setBudget": method<Chat>("person")({ chat, budget: BUDGET_LIMITS }),
  /** This names what the workspace's changes do to the check itself, such as a script of package.json. */
  "check/edits": method<string[]>("read")({ chat }),
};
