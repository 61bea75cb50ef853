import { Refusal } from "../../protocol/refusal.ts";
import { type AgentSessions, TranscriptGone } from "../agent.ts";
import { errorText, failureOf, isGone } from "../failures.ts";
import { type AppServer, entriesOf, withAppServer } from "./app-server.ts";
import type { Installation } from "./installation.ts";
import { OPENING_ACCESS } from "./modes.ts";

type Source = Parameters<AgentSessions["fork"]>[0];

/** Does `AgentSessions.fork`. It resolves `null` where Codex can't cut, and the conversation then goes as context. */
export function forkThread(installation: Installation, source: Source): Promise<string | null> {
  const [threadId] = source.sessions;
  if (!threadId) return Promise.resolve(null);
  const cwd = source.into ?? source.cwd;
  const fork = async (server: AppServer) => {
    const cut = source.before.length ? await findCut(server, threadId, source.before) : {};
    if (!cut) return null;
    const params = {
      threadId,
      cwd,
      ...OPENING_ACCESS,
      ...cut,
      excludeTurns: true,
      deferGoalContinuation: true,
    } as const;
    return (await server.call("thread/fork", params)).thread.id;
  };
  return withAppServer(installation, fork, { cwd, trusted: false }).catch((error) => {
    if (isGone(errorText(error))) throw new TranscriptGone();
    throw new Refusal("unavailable", failureOf(installation, error).message);
  });
}

/** Codex cuts only between turns, and knows a prompt's id only if it was sent with one or imported. */
async function findCut(server: AppServer, threadId: string, before: string[]) {
  const turns = entriesOf((cursor) =>
    server.call("thread/turns/list", { threadId, cursor, sortDirection: "asc", itemsView: "summary" }),
  );
  let hasPast = false;
  for await (const { id, items } of turns) {
    const prompt = items.find((item) => item.type === "userMessage");
    if (prompt && before[0] === (prompt.clientId ?? prompt.id)) {
      // Codex makes up such an id for a turn from before it recorded them, and refuses to cut there.
      return hasPast && !id.startsWith("rollout-") ? { beforeTurnId: id } : undefined;
    }
    hasPast = true;
  }
  return undefined;
}
