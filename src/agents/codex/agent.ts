import { findProgram } from "../../system/programs.ts";
import { sandboxProblem } from "../../system/sandbox.ts";
import type { Agent } from "../agent.ts";
import { missing } from "../failures.ts";
import { runsOnFirstUse } from "../first-use.ts";
import { inspectFolder } from "./folder-config.ts";
import type { Installation } from "./installation.ts";
import { modeOffers } from "./modes.ts";
import { codexSessions } from "./sessions.ts";
import { codexTerminal } from "./terminal.ts";

export const CODEX_ID = "codex";

const startRun = runsOnFirstUse(async () => (await import("./run.ts")).CodexRun, ["inspect", "detach"]);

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
    takesExtraFolders: true,
    absence,
    async modes() {
      const unavailable = await sandboxProblem(env);
      return modeOffers(installation).map((offer) =>
        unavailable && offer.mode === "sandbox" ? { ...offer, unavailable } : offer,
      );
    },
    async details() {
      const problem = absence();
      return problem ? { models: [], problem } : (await import("./details.ts")).readDetails(installation);
    },
    commands: async (cwd) => (await import("./slash-commands.ts")).readCommands(installation, cwd),
    inspectFolder: (cwd) => inspectFolder(env, cwd),
    sessions: codexSessions(installation),
    terminal: codexTerminal(installation),
    launch: (launch, emit) => startRun(installation, launch, emit),
    attach: (reattachment, emit) => startRun(installation, reattachment, emit),
  };
}
