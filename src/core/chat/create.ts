import type { ModeCause } from "../../protocol/item.ts";
import type { Actor } from "../../protocol/request.ts";
import type { BudgetLimits } from "../../protocol/unattended.ts";
import { cappedLevel, type Start, startingMode } from "../modes.ts";
import { type CheckChoice, setCheck } from "./auto-check.ts";
import { setBudget, shareBudget } from "./budget.ts";
import { beginTransition, finish } from "./decide.ts";
import { followAgent } from "./folder.ts";
import { addModeNotice } from "./mode-changes.ts";
import { addSkippedNotice } from "./preparing.ts";
import { addFolderNotice } from "./settings.ts";
import type { ChatState, NewPrompt } from "./state.ts";
import { offerTitle, UNTITLED } from "./title.ts";
import { addNotice, type Context, type Step } from "./transition.ts";
import { sendPrompt } from "./turns.ts";

export type NewChat = Pick<
  ChatState,
  "id" | "agent" | "cwd" | "worktree" | "project" | "settings" | "skippedConfig" | "race" | "attempt" | "reviews"
> & {
  /** The agent session that it goes on with has entered this folder. */
  entered?: string | null;
  /** A person has chosen this title. */
  title?: string;
  /** The timeline begins with this word on what its worktree was made from. */
  warning?: string;
  ancestors?: ChatState["ancestors"];
  check?: CheckChoice;
  budget?: BudgetLimits;
  start: Start;
  by: Actor;
  prompt?: NewPrompt;
  /** A fork or an import begins with these. */
  history?: Partial<
    Pick<
      ChatState,
      | "title"
      | "titleSource"
      | "summary"
      | "agentSessionId"
      | "earlierSessions"
      | "transcriptCursor"
      | "forkedFrom"
      | "approvedPlan"
      | "carriesOver"
    >
  >;
};

export function createChat(
  { start, by, prompt, history, title, warning, entered, check, budget, ...fields }: NewChat,
  context: Context,
): Step {
  const mode = startingMode(start);
  const state: ChatState = {
    ...fields,
    mode: mode.mode,
    level: mode.level,
    timeLimits: mode.timeLimits,
    title: UNTITLED,
    agentSessionId: null,
    owner: { kind: "asleep" },
    trusted: false,
    requests: [],
    queue: [],
    rules: [],
    todos: [],
    tasks: [],
    usage: { costUsd: 0 },
    rateLimit: null,
    failure: null,
    retry: null,

    earlierSessions: [],
    transcriptCursor: null,

    archived: false,
    unread: false,
    summary: "",
    parent: fields.ancestors?.[0]?.id ?? null,
    forkedFrom: null,
    offeredMode: cappedLevel(start),
    createdAt: context.now,
    updatedAt: context.now,
    ...history,
  };
  const tx = beginTransition(state, context);
  addModeNotice(tx, { from: null, to: mode.mode, cause: causeOf(start), by, timeLimits: mode.timeLimits });
  addSkippedNotice(tx);
  addFolderNotice(tx, state.settings.extraFolders ?? [], "added", by);
  if (title) offerTitle(tx.state, title, "person");
  if (entered) followAgent(tx, entered);
  if (warning) addNotice(tx, { topic: "base", text: warning });
  if (check) setCheck(tx, check, check.by);
  if (budget) setBudget(tx, budget, by);
  shareBudget(tx);
  if (prompt) sendPrompt(tx, prompt, false);
  return finish(tx, state);
}

function causeOf(start: Start): ModeCause {
  if (start.how === "resume" || start.named) return "chosen";
  if (start.how === "fork" && !start.sameAgent) return "created";
  return ({ new: "created", like: "like", fork: "forked", import: "imported" } as const)[start.how];
}
