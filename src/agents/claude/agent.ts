import type { Agent, Environment, Launch } from "../agent.ts";
import { readCommands, readDetails } from "./details.ts";
import { configFolder } from "./environment.ts";
import { compareFlags, mergeFlags } from "./flags.ts";
import { readAtStart } from "./read-at-start.ts";
import { ClaudeRun } from "./run.ts";
import { claudeSessions } from "./sessions/sessions.ts";
import { followTranscript } from "./sessions/tail.ts";
import { inspectFolder, offeredModes } from "./settings.ts";

/** Drives Claude Code through its Agent SDK. `spawn` starts the short-lived process of `details()`. */
export function claudeAgent({ env, spawn }: { env: Environment; spawn: Launch["spawn"] }): Agent {
  return {
    id: "claude",
    name: "Claude Code",
    announcesCalls: true,
    takesExtraFolders: true,
    inspectable: true,
    modes: () => offeredModes(env),
    details: () => readDetails(env, spawn),
    commands: (cwd) => readCommands(env, spawn, cwd),
    inspectFolder: (cwd) => inspectFolder(env, cwd),
    sessions: claudeSessions(env),
    terminal: {
      store: configFolder(env),
      prepare: async (launch, changed) => (await import("./terminal/prepare.ts")).prepareTerminal(env, launch, changed),
      flags: { merge: mergeFlags, compare: compareFlags },
      follow: (session, cursor) => followTranscript(env, session, cursor),
    },
    readAtStart: (cwd, trusted) => readAtStart(env, cwd, trusted),
    launch: (launch, emit) => new ClaudeRun(env, launch, emit),
    attach: (attachment, emit) => new ClaudeRun(env, attachment, emit),
  };
}
