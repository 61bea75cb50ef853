import { asHistory } from "../../core/chat/history.ts";
import { keepsAwake } from "../../core/chat/runs.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { narrowestKnownMode } from "../../core/chat/terminal.ts";
import type { DatedItem, Item } from "../../protocol/item.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { reviewOf } from "../changes/review-of.ts";
import type { ChatFactory } from "../chats/chat-factory.ts";
import { optionalPrompt } from "../prompts/new-prompt.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { receiptFor } from "../rpc/receipts.ts";
import { carryOverNotice } from "./carry-over.ts";
import { catchUp, type Progress } from "./catch-up.ts";

/** These methods fork and rewind chats. */
export function historyMethods(services: Services, factory: ChatFactory) {
  const { journal, agents, attachments, terminals, worktrees } = services;
  const { timeline } = journal;

  /** By its id. A prompt is also found by the start of its id. */
  function requireItem(chat: ChatState, id: string): Item {
    const item = timeline.get(chat.id, id);
    if (item) return item;
    const [prompt, another] = timeline.turnsFrom(chat.id, 0).filter((turn) => turn.id.startsWith(id));
    if (another) throw new Refusal("invalid", `More than one prompt starts with "${id}". Give more of the id.`);
    if (prompt) return requireItem(chat, prompt.id);
    throw new Refusal("not-found", `The chat's timeline has no item "${id}". \`reins show\` has the prompts' ids.`);
  }

  /** A new agent session that holds what came before these turns. */
  async function branch(
    { agent, cwd, agentSessionId, earlierSessions }: ChatState,
    leftOut: { id: string }[],
    into?: string,
  ) {
    const before = leftOut.map((turn) => turn.id);
    const id = await agents
      .get(agent)
      .sessions.branch({ cwd, sessions: [agentSessionId, ...earlierSessions], before, into });
    journal.claimSession(id);
    return id;
  }

  function* copies(chat: ChatState, end: number, progress: Progress): Generator<DatedItem> {
    for (const { position, at, ...item } of timeline.walk(chat.id, end)) {
      progress(position, end);
      // What a rewind notice stands for stays with the source.
      if (item.kind !== "notice" || item.topic !== "rewind") yield { ...asHistory(item, Date.now()), at };
    }
  }

  return {
    "chat/fork": ({ chat, ...params }, caller) =>
      factory.make(params.key, caller, async () => {
        await worktrees.ready(chat.state);
        // The cut is chosen in the timeline, so that has to hold all that the transcript does.
        const { sessions } = agents.get(chat.state.agent);
        if (!keepsAwake(chat.state) && !sessions.replayed) await catchUp(chat, sessions, timeline);
        await terminals.follow(chat)?.read();
        const { state: source, seq } = chat;
        const { cwd, model, effort, title, agentSessionId, earlierSessions } = source;
        const { id: agent, name } = agents.get(params.agent ?? source.agent);
        const sameAgent = agent === source.agent;
        const last = timeline.page(source.id).items.at(-1)?.position ?? 0;
        const inTerminal = source.terminal?.busy ? timeline.lastTurn(source.id) : undefined;
        const running =
          (source.turn?.prompted ? requireItem(source, source.turn.id) : inTerminal)?.position ?? last + 1;
        const asked = params.at === undefined ? running : requireItem(source, params.at).position + 1;
        if (asked > running)
          throw new Refusal("conflict", "That turn is still running. Stop it, or fork from an earlier one.");
        const leftOut = timeline.turnsFrom(source.id, asked);
        return {
          agent,
          cwd,
          ...(sameAgent
            ? { model, effort, options: source.options }
            : await factory.modelChoice(agent, factory.settings(agent))),
          start: {
            how: "fork",
            source: narrowestKnownMode(source),
            sameAgent,
            saved: factory.settings(agent).mode,
            named: params.mode,
          },
          worktree: params.worktree ? "copy" : undefined,
          fill: async (add, into) => {
            const branched = sameAgent ? await branch(source, leftOut, into === cwd ? undefined : into) : null;
            const carriesOver = !sameAgent || source.carriesOver;
            await add(copies(source, leftOut[0]?.position ?? last + 1, caller.progress(params.key)));
            const hasPast = timeline.turnsFrom(source.id, 0).length > leftOut.length;
            if (!branched && hasPast && (carriesOver || sessions.replayed))
              await add([{ ...carryOverNotice(name), at: Date.now() }]);
            if (!journal.onlyGrewSince(source.id, seq)) {
              throw new Refusal("conflict", "The chat was rewound or deleted while it was being forked.");
            }
            return {
              title,
              agentSessionId: branched,
              earlierSessions: sameAgent ? [agentSessionId ?? [], earlierSessions].flat() : [],
              carriesOver,
              approvedPlan:
                source.approvedPlan && journal.ledger.approvedPlan(source.id, leftOut[0]?.position ?? last + 1),
              forkedFrom: { chat: source.id, title },
            };
          },
        };
      }),

    "chat/rewind": async ({ chat, ...params }, caller) => {
      const { receipt, earlier } = receiptFor(journal, chat, "rewind", params.key);
      if (earlier !== undefined) return chat.public;
      const { id: from, position } = requireItem(chat.state, params.item);
      const leftOut = timeline.turnsFrom(chat.state.id, position);
      if (leftOut[0]?.id !== from) {
        throw new Refusal(
          "invalid",
          "That item is not a prompt that began a turn, so there is no going back to before it.",
        );
      }
      const original = params.prompt === undefined ? [] : timeline.userItem(chat.state.id, from).attachments;
      const files = params.attachments ?? original?.map(({ id }) => id);
      const resend = optionalPrompt({ prompt: params.prompt, attachments: files }, caller, attachments);
      if (params.undo) caller.requireAccess("answer");
      await chat.whileHeld(async () => {
        const sessionId = await branch(chat.state, leftOut);
        // The model is about to forget what it was told with these prompts.
        journal.changes.moveNotes(
          chat.state.id,
          null,
          leftOut.map(({ id }) => id),
        );
        if (params.undo) {
          const { expect, ...selection } = params.undo;
          await (await reviewOf(chat, services)).reverse(
            { turn: from, onward: true, ...selection },
            expect,
            caller.actor,
          );
        }
        const { name, sessions } = agents.get(chat.state.agent);
        const hasPast = timeline.turnsFrom(chat.state.id, 0).length > leftOut.length;
        const carries = !sessionId && hasPast && (chat.state.carriesOver || sessions.replayed);
        const notice = carries ? carryOverNotice(name) : undefined;
        void chat.dispatch({ type: "rewind", from, sessionId, resend, notice }, receipt);
      });
      return chat.public;
    },
  } satisfies Partial<Handlers>;
}
