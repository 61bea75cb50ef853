import { findProgram } from "../../system/programs.ts";
import type { Agent } from "../agent.ts";
import { missing } from "../failures.ts";
import { sandboxProblem } from "../sandbox/availability.ts";
import { readDetails } from "./details.ts";
import { inspectFolder } from "./folder-config.ts";
import type { Installation } from "./installation.ts";
import { modeOffers } from "./modes.ts";
import { CodexRun } from "./run.ts";
import { codexSessions } from "./sessions.ts";
import { readCommands } from "./slash-commands.ts";
import { codexTerminal } from "./terminal.ts";

export const CODEX_ID = "codex";

/** Adapts the person's own Codex through its app server. Creating the adapter does no I/O. */
export function codexAgent(installation: Installation): Agent {
  const { name, command, env } = installation;
  const absence = () => (findProgram(command, env) ? undefined : missing(installation));
  return {
    id: CODEX_ID,
    name,
    reportsNoCost: true,
    optional: true,
    inspectable: true,
    absence,
    async modes() {
      const unavailable = await sandboxProblem(env);
      return modeOffers(installation).map((offer) =>
        unavailable && offer.mode === "sandbox" ? { ...offer, unavailable } : offer,
      );
    },
    async details() {
      const problem = absence();
      return problem ? { models: [], problem } : readDetails(installation);
    },
    commands: (cwd) => readCommands(installation, cwd),
    inspectFolder: (cwd) => inspectFolder(env, cwd),
    sessions: codexSessions(installation),
    terminal: codexTerminal(installation),
    launch: (launch, emit) => new CodexRun(installation, launch, emit),
    attach: (reattachment, emit) => new CodexRun(installation, reattachment, emit),
  };
}
