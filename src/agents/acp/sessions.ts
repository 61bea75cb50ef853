import type { SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { Refusal } from "../../protocol/refusal.ts";
import { type AgentSessions, type SessionRef, type SessionSummary, TranscriptGone } from "../agent.ts";
import { neutralFolder } from "../environment.ts";
import { errorText, failureOf, isGone } from "../failures.ts";
import { type Fields, listOf, textOf } from "../fields.ts";
import type { AcpClient, Installation } from "./connection.ts";

const LISTED_SESSIONS = 1_000;

const probe = () => import("./probe.ts");

/** Gives access to an ACP agent's sessions, which only the agent's own process can read. */
export function acpSessions(installation: Installation): AgentSessions {
  const { profile } = installation;

  /** An agent that is missing or broken must not hide the other agents' sessions. */
  async function list(cwd?: string): Promise<SessionSummary[]> {
    const { onlyLoads, listArgs, unusedTitle } = profile.quirks;
    if (onlyLoads) return [];
    const { printedJson } = await import("./connection.ts");
    const { withTemporaryAgent } = await probe();
    const neutral = neutralFolder(installation);
    const listing = listArgs
      ? printedJson(installation, { cwd: neutral, distrusted: [neutral] }, listArgs).then(listOf)
      : withTemporaryAgent(installation, {}, (connection) => listOverAcp(connection, cwd));
    const sessions = (await listing.catch(() => [])).map(summaryOf);
    return sessions.filter(
      (session) => session.id && !unusedTitle?.test(session.title) && (!cwd || session.cwd === cwd),
    );
  }

  function refuse(error: unknown): never {
    throw isGone(errorText(error))
      ? new TranscriptGone()
      : new Refusal("unavailable", failureOf(profile, error).message);
  }

  async function replay({ id, cwd }: SessionRef): Promise<SessionUpdate[]> {
    const { withTemporaryAgent } = await probe();
    const updates: SessionUpdate[] = [];
    await withTemporaryAgent(
      installation,
      { cwd, update: ({ update }) => updates.push(update) },
      async (connection) => {
        await connection.request("session/load", { sessionId: id, cwd, mcpServers: [] });
      },
    ).catch(refuse);
    return updates;
  }

  async function remove({ id }: SessionRef): Promise<void> {
    const { printed } = await import("./connection.ts");
    const neutral = neutralFolder(installation);
    await printed(installation, { cwd: neutral, distrusted: [neutral] }, [...(profile.quirks.deleteArgs ?? []), id]);
    // It fails alike for a session that is not there.
    if ((await list()).some((session) => session.id === id)) throw new Error(`${profile.name} still lists ${id}.`);
  }

  return {
    ...(profile.quirks.deleteArgs && { remove }),
    replayed: true,
    forkOnly: true,
    list,
    find: async (prefix) => (await list()).filter(({ id }) => id.startsWith(prefix)),
    isLive: () => false,
    wentOnElsewhere: () => false,
    recordedMode: async () => undefined,
    async *read(session) {
      const { replayedItems } = await import("./translate/replay.ts");
      const items = replayedItems(await replay(session), { ...profile.quirks, ...session }, Date.now());
      yield { items, cursor: "", done: 1, total: 1 };
    },
    async fork({ cwd, sessions: [sessionId], before, into }) {
      // ACP forks a whole session or nothing, and a copy might go on working in the old folder.
      if (!sessionId || before.length || into || profile.quirks.onlyLoads) return null;
      const { withTemporaryAgent } = await probe();
      return withTemporaryAgent(installation, { cwd }, async (connection) => {
        if (!connection.can("fork")) return null;
        return textOf((await connection.request("session/fork", { sessionId, cwd, mcpServers: [] })).sessionId) || null;
      }).catch(refuse);
    },
  };
}

async function listOverAcp(connection: AcpClient, cwd: string | undefined): Promise<Fields[]> {
  const found: Fields[] = [];
  let cursor: string | undefined;
  while (connection.can("list") && found.length < LISTED_SESSIONS) {
    const page = await connection.request("session/list", { cwd, cursor });
    found.push(...listOf(page.sessions));
    cursor = textOf(page.nextCursor);
    if (!cursor) break;
  }
  return found;
}

function summaryOf({ sessionId, cwd, title, updatedAt }: Fields): SessionSummary {
  const id = textOf(sessionId);
  const time = typeof updatedAt === "number" ? updatedAt : Date.parse(textOf(updatedAt));
  return { id, cwd: textOf(cwd), title: textOf(title) || id, updatedAt: time || 0 };
}
