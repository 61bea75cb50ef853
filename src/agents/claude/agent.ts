import type { Agent, Environment, Launch } from "../agent.ts";
import { runsOnFirstUse } from "../first-use.ts";
import { configFolder } from "./environment.ts";
import { compareFlags, mergeFlags } from "./flags.ts";
import { claudeSessions } from "./sessions/sessions.ts";
import { inspectFolder, offeredModes } from "./settings.ts";

const startRun = runsOnFirstUse(
  async () => (await import("./run.ts")).ClaudeRun,
  ["inspect", "moveToBackground", "detach"],
);

/** Drives Claude Code through its Agent SDK. `spawn` starts the short-lived process of `details()`. */
export function claudeAgent({ env, spawn }: { env: Environment; spawn: Launch["spawn"] }): Agent {
  return {
    id: "claude",
    name: "Claude Code",
    announcesCalls: true,
    takesExtraFolders: true,
    inspectable: true,
    modes: () => offeredModes(env),
    details: async () => (await import("./details.ts")).readDetails(env, spawn),
    commands: async (cwd) => (await import("./details.ts")).readCommands(env, spawn, cwd),
    inspectFolder: (cwd) => inspectFolder(env, cwd),
    sessions: claudeSessions(env),
    terminal: {
      store: configFolder(env),
      prepare: async (launch, changed) => (await import("./terminal/prepare.ts")).prepareTerminal(env, launch, changed),
      flags: { merge: mergeFlags, compare: compareFlags },
      follow: async (session, cursor) => (await import("./sessions/tail.ts")).followTranscript(env, session, cursor),
    },
    readAtStart: async (cwd, trusted) => (await import("./read-at-start.ts")).readAtStart(env, cwd, trusted),
    launch: (launch, emit) => startRun(env, launch, emit),
    attach: (attachment, emit) => startRun(env, attachment, emit),
  };
}
