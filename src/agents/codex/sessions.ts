import { Refusal } from "../../protocol/refusal.ts";
import { type AgentSessions, type SessionRef, type SessionSummary, TranscriptGone } from "../agent.ts";
import { errorText, failureOf, isGone } from "../failures.ts";
import { type AppServer, entriesOf, withAppServer } from "./app-server.ts";
import { codexHome, type Installation } from "./installation.ts";
import { OPENING_ACCESS } from "./modes.ts";
import type { Turn } from "./protocol.ts";
import { isLockedElsewhere, isTranscriptGone, rolloutFiles } from "./sessions/files.ts";
import { recordedMode } from "./sessions/recorded-modes.ts";

const LISTED_SESSIONS = 1_000;
const PAGE_SESSIONS = 100;
/** A page is one message, with the output of its commands. */
const PAGE_TURNS = 5;

/** By default Codex leaves out `codex exec`, and the sessions of other model providers. Subagents stay out. */
const LISTED = { sourceKinds: ["cli", "vscode", "exec", "appServer", "unknown"], modelProviders: [] };

/** Gives access to Codex's sessions. Only Codex can piece a forked or reverted one together from its files. */
export function codexSessions(installation: Installation): AgentSessions {
  const home = codexHome(installation.env);
  // A Codex that is missing or broken must not hide the other agents' sessions.
  const list = (cwd?: string) => withAppServer(installation, (server) => listThreads(server, cwd)).catch(() => []);

  return {
    replayed: true,
    resumesAnywhere: true,
    files: {
      root: home,
      of: ({ id }) => rolloutFiles(home, id),
      adopt: (session) => indexThread(installation, session),
    },
    list,
    find: async (prefix) => (await list()).filter(({ id }) => id.startsWith(prefix)),
    isLive: (id) => isLockedElsewhere(home, id),
    isTranscriptGone: (id) => isTranscriptGone(home, id),
    wentOnElsewhere: () => false,
    recordedMode: ({ id }) => recordedMode(home, id).catch(() => undefined),
    async *read({ id }) {
      const { thread, turns } = await withAppServer(installation, (server) => readThread(server, id)).catch((error) => {
        if (isGone(errorText(error))) throw new TranscriptGone();
        throw new Refusal("unavailable", failureOf(installation, error).message);
      });
      const { readRollout } = await import("./sessions/rollout.ts");
      const { timelineOf } = await import("./sessions/timeline.ts");
      const items = timelineOf(thread, turns, await readRollout(thread));
      yield { items, cursor: "", done: 1, total: 1 };
    },
    fork: async (source) => (await import("./fork.ts")).forkThread(installation, source),
    async remove({ id }) {
      if (await isTranscriptGone(home, id)) return;
      // Codex also clears its indexes, and refuses while a fork of its own builds on the thread.
      await withAppServer(installation, (server) => server.call("thread/delete", { threadId: id }));
    },
  };
}

/** Codex lists a thread's turns from an index, which it brings up to date only when it opens the thread. */
async function indexThread(installation: Installation, { id: threadId, cwd }: SessionRef): Promise<void> {
  // With goals on, a thread that has one would start a turn.
  const params = { threadId, cwd, ...OPENING_ACCESS, excludeTurns: true, config: { "features.goals": false } } as const;
  // Whatever fails here, the chat's next launch reports.
  await withAppServer(installation, (server) => server.call("thread/resume", params), { cwd, trusted: false }).catch(
    () => {},
  );
}

async function listThreads(server: AppServer, cwd: string | undefined): Promise<SessionSummary[]> {
  const { promptOf } = await import("./translate/items.ts");
  const found: SessionSummary[] = [];
  const params = { ...LISTED, cwd, sortKey: "updated_at", limit: PAGE_SESSIONS };
  for await (const thread of entriesOf((cursor) => server.call("thread/list", { ...params, cursor }))) {
    const { id, name, preview, updatedAt } = thread;
    const first = promptOf({ id, type: "userMessage", clientId: null, content: [{ type: "text", text: preview }] });
    found.push({ id, cwd: thread.cwd, title: name || first?.text || id, updatedAt: updatedAt * 1000 });
    if (found.length === LISTED_SESSIONS) break;
  }
  return found;
}

/** This takes no lock, so a terminal may have the thread open meanwhile. */
async function readThread(server: AppServer, threadId: string) {
  const { thread } = await server.call("thread/read", { threadId });
  const turns: Turn[] = [];
  const params = { threadId, sortDirection: "asc", itemsView: "full", limit: PAGE_TURNS } as const;
  for await (const turn of entriesOf((cursor) => server.call("thread/turns/list", { ...params, cursor }))) {
    turns.push(turn);
  }
  return { thread, turns };
}
