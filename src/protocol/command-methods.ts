import { z } from "zod";
import type { Chat } from "./chat.ts";
import type { JobExit } from "./job.ts";
import { chat, count, method, name, path, stream } from "./method.ts";
import { COMMAND_CHANGES, type ProjectCommands } from "./project-commands.ts";
import type { CheckResult, CheckState, SetupRecord } from "./workspace.ts";

/** A job's id is also the name of a folder on the host. */
const job = z.uuid("That is not a job's id.");

const command = z
  .string()
  .trim()
  .min(1, "The command is empty.")
  .max(30_000, "The command is over the limit of 30,000 characters. Save it as a script, and run that.")
  .regex(/^[^\0]*$/, "A command can't hold a null character.");

const projectFile = path.refine(
  (text) => !/^\/|(^|\/)\.\.?(\/|$)|\p{Cc}/u.test(text),
  "Name a file by its path from the project's root, such as api/.env.",
);

/** These methods are about a project's commands and their jobs. A `path` is any folder of the project. */
export const COMMAND_METHODS = {
  /** Each chunk of the stream is a `JobOutput` as JSON, from `offset` until the job has ended. */
  "job/read": method<null>("read")({ job, offset: count, stream }),
  /** This returns once the job's whole process tree has ended. */
  "job/stop": method<null>("answer")({ job }),

  /** Starts a person's own command in the chat's folder. Only this method does: a prompt is never taken for one. */
  "run/start": method<{ job: string }>("person")({ chat, command }),
  /** This returns once that command has ended. `output` is the end of its log, as plain text. */
  "run/wait": method<Omit<JobExit, "at"> & { output: string }>("person")({ job }),

  "commands/get": method<ProjectCommands>("read")({ path }),
  /** `seen` holds the texts that the person was shown. This is refused if one of them is no longer the project's. */
  "commands/accept": method<ProjectCommands>("person")({ path, seen: z.record(name, z.string().max(10_000)) }),
  /** This keeps commands in Reins, accepts them, and answers the offer. */
  "commands/save": method<ProjectCommands>("person")({
    path,
    changes: COMMAND_CHANGES,
    include: z.array(projectFile).max(200).optional(),
  }),

  "setup/state": method<Pick<SetupRecord, "state" | "problem" | "wasSandboxed">>("read")({ chat }),
  /** A prompt that set-up has held back is sent afterwards. With `wait`, this is refused if set-up fails. */
  "setup/run": method<Chat>("answer")({
    chat,
    wait: z.boolean().optional(),
    /** This one run has the person's own access, so it needs the Full role. */
    outsideSandbox: z.boolean().optional(),
  }),
  /** This ends the set-up if it is running, and sends the prompt that it has held back. */
  "setup/skip": method<Chat>("answer")({ chat }),
  /** Runs the teardown now, with the person's own access. This is refused if it fails. */
  "teardown/run": method<Chat>("person")({ chat }),

  "check/state": method<CheckState | null>("read")({ chat }),
  /** This returns once the check has ended. `output` is the end of its log, as plain text. */
  "check/run": method<CheckResult & { output: string }>("answer")({ chat }),
};
