import type { Mode } from "../../../protocol/mode.ts";
import type { AgentSessions, Environment } from "../../agent.ts";
import { textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import { configFolder } from "../environment.ts";
import { modeFrom } from "../translate/modes.ts";
import { endsWithForeignRecord, requireTranscript, type Transcript } from "./files.ts";
import { Listing } from "./listing.ts";
import { Terminals } from "./terminals.ts";
import { lastWorktree } from "./worktree-state.ts";

/** Reads Claude Code's transcripts. The SDK's own readers look in the host's environment, and load a file whole. */
export function claudeSessions(env: Environment): AgentSessions {
  const listing = new Listing(env);
  const terminals = new Terminals(env);
  return {
    files: {
      root: configFolder(env),
      of: async (session) => (await import("./belongings.ts")).sessionFiles(env, session),
    },
    list: (cwd) => listing.list({ cwd }),
    find: (prefix) => listing.list({ prefix }),
    isLive: (id) => terminals.hasOpen(id),
    wentOnElsewhere: (session) => endsWithForeignRecord(env, session),
    recordedMode: async (session) => lastMode(await requireTranscript(env, session)),
    enteredFolder: async (session) =>
      textOf((await lastWorktree(await requireTranscript(env, session)))?.worktreePath) || undefined,
    async *read(session, cursor) {
      const { readTranscript } = await import("./reading.ts");
      yield* readTranscript(await requireTranscript(env, session), session.cwd, cursor);
    },
    fork: async (source) => (await import("./fork.ts")).forkSession(env, source),
    remove: async (session) => (await import("./belongings.ts")).removeSession(env, session),
  };
}

/** Searches the records of those `types`, from an offset in the file. */
export async function lastMode(
  { file, size }: Transcript,
  from = 0,
  types = ["user", "permission-mode"],
): Promise<Mode | undefined> {
  let mode: Mode | undefined;
  for await (const line of linesOf(file, from, size)) {
    if (!line.bytes.includes('"permissionMode"')) continue;
    const { type, permissionMode, isSidechain } = recordOf(line);
    if (!permissionMode || isSidechain) continue;
    if (types.includes(textOf(type))) mode = modeFrom(permissionMode) ?? "ask";
  }
  return mode;
}
