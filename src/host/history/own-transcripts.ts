import { type AgentSessions, TranscriptGone } from "../../agents/agent.ts";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import { runOf, terminalOf } from "../../core/chat/owner.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { messageOf } from "../../protocol/refusal.ts";
import type { Services } from "../rpc/handler.ts";

/** These agent sessions go with a chat, newest first. If another of its sessions stays, `kept` says why. */
export type TranscriptFate = { doomed: string[]; kept?: string };

const sessionsOf = (state: ChatState) => [...new Set([state.agentSessionId ?? [], state.earlierSessions].flat())];

/** Says whether the chat's session has gone on outside Reins, with turns that only the agent has. */
export async function hasUnseenTurns(services: Services, state: ChatState): Promise<boolean> {
  const { agents, journal, transcripts } = services;
  const { id, agentSessionId: session } = state;
  if (!session || !journal.hasBegunSession(session) || !agents.knowsAccount(state)) return false;
  if (!agents.of(state).sessions.remove) return false;
  // A process has caught up as it started, but another may have written since.
  if (runOf(state)) return transcripts.wentOnElsewhere(state);
  try {
    for await (const { items } of transcripts.read(state, state.transcriptCursor)) {
      if (items.some((item) => item.kind === "user" && !journal.timeline.has(id, item.id))) return true;
    }
    return false;
  } catch (error) {
    return !(error instanceof TranscriptGone);
  }
}

/** Only a session that Reins began goes with its chat, and only if nobody else has a use for it. */
export function transcriptFate({ agents, journal }: Services, state: ChatState, hasUnseen: boolean): TranscriptFate {
  const all = sessionsOf(state);
  if (!all.length) return { doomed: [] };
  if (!agents.knowsAccount(state)) {
    return {
      doomed: [],
      kept: "The agent's own transcript stays, as the chat's agent or account has left the settings.",
    };
  }
  const { name, sessions } = agents.of(state);
  const { cwd } = launchPlace(state);
  const needed = new Set(journal.chats().flatMap((other) => (other.id === state.id ? [] : sessionsOf(other))));

  function whyKept(id: string): string | undefined {
    if (!journal.hasBegunSession(id)) {
      return "as it was kept before, or begun in a terminal, outside Reins or by an earlier release";
    }
    if (!sessions.remove) return "as Reins can't delete it";
    if (needed.has(id)) return "until the other chats that build on it are deleted";
    const isCurrent = id === state.agentSessionId;
    if (sessions.isLive(id) || (isCurrent && terminalOf(state))) return "as a terminal has it open";
    if (isCurrent ? hasUnseen : sessions.wentOnElsewhere({ id, cwd })) return "as it may have gone on outside Reins";
    return undefined;
  }

  const reasons = all.map(whyKept);
  const doomed = all.filter((_, index) => !reasons[index]);
  const reason = reasons.find(Boolean);
  return { doomed, kept: reason && `${doomed.length ? "A part of " : ""}${name}'s own transcript stays, ${reason}.` };
}

/** Call this once the chat has gone, and its process with it. If a transcript stays, this says why. */
export async function deleteTranscripts(services: Services, state: ChatState, hasUnseen: boolean) {
  const { doomed, kept } = transcriptFate(services, state, hasUnseen);
  const { cwd } = launchPlace(state);
  // A fork that builds on this session can't tell that it has gone on.
  if (hasUnseen && state.agentSessionId) services.journal.keepSession(state.agentSessionId);
  try {
    for (const id of doomed) for (const store of storesOf(services, state)) await store.remove?.({ id, cwd });
    return kept;
  } catch (error) {
    return `${services.agents.of(state).name}'s own transcript could not be deleted. ${messageOf(error)}`;
  }
}

/** What a person has chosen to keep must not go later, with a fork or with a chat that imports it. */
export function keepTranscripts({ journal }: Services, state: ChatState): void {
  for (const id of sessionsOf(state)) journal.keepSession(id);
}

/** A chat that changed its account has left a copy with the earlier one. */
function storesOf({ agents }: Services, { agent }: ChatState): AgentSessions[] {
  return [undefined, ...agents.accountsOf(agent)].map((account) => agents.get(agent, account).sessions);
}
