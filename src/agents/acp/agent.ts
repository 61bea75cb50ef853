import type { ModeOffer } from "../../protocol/host.ts";
import { MODES } from "../../protocol/mode.ts";
import { findProgram } from "../../system/programs.ts";
import type { Agent } from "../agent.ts";
import { configFiles } from "../environment.ts";
import { missing } from "../failures.ts";
import { runsOnFirstUse } from "../first-use.ts";
import type { Installation } from "./connection.ts";
import type { Profile } from "./profile.ts";
import { acpSessions } from "./sessions.ts";
import { acpTerminal } from "./terminal.ts";

const startRun = runsOnFirstUse(async () => (await import("./run.ts")).AcpRun);

/** Adapts any agent that speaks the Agent Client Protocol. Creating the adapter does no I/O. */
export function acpAgent(installation: Installation): Agent {
  const { profile } = installation;
  const env = { ...installation.env, ...profile.env };
  const absence = () => (findProgram(profile.command, env) ? undefined : missing(profile));
  return {
    id: profile.id,
    name: profile.name,
    steers: false,
    optional: profile.builtIn,
    absence,
    async modes() {
      const unavailable = await profile.planProblem?.(env);
      return modeOffers(profile).map((offer) =>
        unavailable && offer.mode === "plan" ? { ...offer, unavailable } : offer,
      );
    },
    async details() {
      const problem = absence();
      return problem ? { models: [], problem } : (await import("./probe.ts")).readDetails(installation);
    },
    commands: async (cwd) => (await import("./probe.ts")).readCommands(installation, cwd),
    async inspectFolder(cwd) {
      const { trustedInAgent = false, rules = [] } = (await profile.ownSettings?.(env, cwd)) ?? {};
      const files = configFiles(profile.folderConfig, cwd, env);
      return { files, trustedInAgent, allowRules: { person: rules, folder: [] } };
    },
    sessions: acpSessions(installation),
    terminal: acpTerminal(profile, env),
    launch: (launch, emit) => startRun(installation, launch, emit),
  };
}

function modeOffers({ modes, unmapped }: Profile): ModeOffer[] {
  return MODES.flatMap((mode) => {
    const summary = modes[mode]?.summary;
    if (summary) return { mode, summary };
    // A new chat starts in Ask, so this is where a person learns why it can't.
    return mode === "ask" && unmapped ? { mode, summary: unmapped, unavailable: unmapped } : [];
  });
}
