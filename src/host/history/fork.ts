import { activityOf } from "../../core/chat/activity.ts";
import { asHistory } from "../../core/chat/history.ts";
import { launchPlace } from "../../core/chat/launch-spec.ts";
import { terminalOf, turnOf } from "../../core/chat/owner.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { narrowestKnownMode } from "../../core/chat/terminal.ts";
import { forkTitle, wantsTitle } from "../../core/chat/title.ts";
import type { Timeline } from "../../journal/timeline.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { DatedItem } from "../../protocol/item.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { chooseAccount } from "../accounts/choose-account.ts";
import type { Caller } from "../rpc/caller.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";
import { carryOverNotice } from "./carry-over.ts";
import type { Progress } from "./catch-up.ts";
import { cutAt, requireItem } from "./find-item.ts";

/** A fork only reads its source, which goes on working meanwhile. */
export function forkChat(
  services: Services,
  { chat, ...params }: HandlerParams<"chat/fork">,
  caller: Caller,
): Promise<Chat> {
  const { journal, chats, agents, terminals, transcripts, worktrees, factory } = services;
  const { timeline } = journal;
  if (params.dropFlags) caller.requireAccess("person");
  return factory.make(params.key, caller, async () => {
    await worktrees.ready(chat.state);
    // The cut is chosen in the timeline, so that has to hold all that the transcript does.
    if (!activityOf(chat.state)) await transcripts.refresh(chat);
    await terminals.follow(chat)?.read();
    const { state: source, seq } = chat;
    const { title } = source;
    const agent = agents.get(params.agent ?? source.agent).id;
    const sameAgent = agent === source.agent;
    // A copy of the session finds its own way into a worktree that the agent had entered.
    const { cwd } = sameAgent && !params.worktree ? launchPlace(source) : source;
    const saved = factory.saved(agent);
    const end = endOfFork(timeline, source, params.at);
    const cut = cutAt(timeline, source.id, end);
    return {
      agent,
      cwd,
      settings: sameAgent
        ? source.settings
        : {
            ...(await factory.settingsFrom(agent, saved)),
            account: await chooseAccount(services, { agent, cwd }, caller),
          },
      check: source.autoCheck,
      budget: source.budget,
      flagsFrom: params.dropFlags ? undefined : source,
      start: { how: "fork", source: narrowestKnownMode(source), sameAgent, saved: saved.mode, named: params.mode },
      worktree: params.worktree ? { withChanges: true, task: wantsTitle(source, "prompt") ? "" : title } : undefined,
      fill: async (add, into) => {
        const copy = sameAgent
          ? await transcripts.copy(source, { ...cut, into: into === cwd ? undefined : into })
          : { sessionId: null, carriesOver: cut.hasPast };
        await add(copiedItems(timeline, source.id, end, caller.progress(params.key)));
        if (copy.carriesOver) await add([carryOverNotice()]);
        if (!journal.onlyGrewSince(source.id, seq)) {
          throw new Refusal("conflict", "The chat was rewound or deleted while it was being forked.");
        }
        return {
          ...forkTitle(source, chats.list()),
          agentSessionId: copy.sessionId,
          earlierSessions: sameAgent ? [source.agentSessionId ?? [], source.earlierSessions].flat() : [],
          carriesOver: copy.carriesOver || (sameAgent && source.carriesOver),
          approvedPlan: source.approvedPlan && journal.ledger.approvedPlan(source.id, end),
          forkedFrom: { chat: source.id, title },
        };
      },
    };
  });
}

/** Returns the position of the first item that the fork leaves out. */
function endOfFork(timeline: Timeline, source: ChatState, at: string | undefined): number {
  const turn = turnOf(source);
  const afterLast = (timeline.page(source.id).items.at(-1)?.position ?? 0) + 1;
  const inTerminal = terminalOf(source)?.busy ? timeline.lastTurn(source.id) : undefined;
  const running = (turn?.prompted ? requireItem(timeline, source.id, turn.id) : inTerminal)?.position ?? afterLast;
  const asked = at === undefined ? running : requireItem(timeline, source.id, at).position + 1;
  if (asked > running)
    throw new Refusal("conflict", "That turn is still running. Stop it, or fork from an earlier one.");
  return timeline.turnsFrom(source.id, asked)[0]?.position ?? afterLast;
}

function* copiedItems(timeline: Timeline, chat: string, end: number, progress: Progress): Generator<DatedItem> {
  for (const { position, at, ...item } of timeline.walk(chat, end)) {
    progress(position, end);
    // Only the source's row would ever say that the job has ended.
    if (item.kind === "notice" && item.job?.status === "running") continue;
    // What a rewind notice stands for stays with the source.
    if (item.kind !== "notice" || item.topic !== "rewind") yield { ...asHistory(item, Date.now()), at };
  }
}
