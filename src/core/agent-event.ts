import type { Failure, RateLimit, Subscription, Task, Todo, Usage } from "../protocol/chat.ts";
import type { NoticeBody, TextBody, ToolBody } from "../protocol/item.ts";
import type { Mode } from "../protocol/mode.ts";
import type { Request } from "../protocol/request.ts";
import type { SettingsChange } from "./chat/launch-spec.ts";

/** `again` marks a turn that an earlier Stop has ended too, so the timeline says so already. */
export type TurnEnd = { type: "done" } | { type: "stopped"; again?: boolean } | { type: "failed"; failure: Failure };

export type Fingerprints = {
  /** This is equal for two calls exactly when they do the same. */
  fingerprint: string;
  /** The first release would have stored this one for the call. */
  formerFingerprint?: string;
};

/** An agent asks this about its own wake-ups. It has one `after` at a time, which `stop` cancels. */
export type WakeUpCall =
  | { type: "after"; seconds: number; prompt: string; reason: string }
  | { type: "cron"; cron: string; repeats: boolean; prompt: string }
  | { type: "stop" }
  | { type: "list" };

/** The model is told `text`, whether or not the call was `done`. */
export type WakeUpReply = { done: boolean; text: string };

/** Everything that an agent process can tell its chat, in the order that it happened. */
export type AgentEvent =
  /** Once: the process takes prompts, and `mode` is what the agent itself reports. */
  | { type: "ready"; mode: Mode; pid: number | null }
  /** The agent now has a transcript under this id. */
  | { type: "session"; id: string }
  /** The mode that the agent reports, whoever changed it. Repeats are harmless. Its turn may stay in another. */
  | { type: "mode"; mode: Mode; turnStaysIn?: Mode }
  /** The agent changed its settings by itself, or through one of its slash commands. */
  | { type: "settings"; change: Omit<SettingsChange, "folder"> }
  | { type: "item"; item: TextBody | ToolBody | NoticeBody }
  /** More text for an item that is `streaming`. */
  | { type: "text"; itemId: string; text: string }
  /** `stillOpen` marks one that the process had put before the host reattached, and still waits on. */
  | ({ type: "request"; request: Request; stillOpen?: boolean } & Fingerprints)
  | { type: "withdrawn"; requestId: string }
  /** The agent began a turn with no prompt, as it does when background work finishes. */
  | { type: "turnStarted"; turn: string }
  /** The agent took a steered prompt in, or dropped it. If it gets a turn of its own, `turnStarted` with its id came first. */
  | { type: "steered"; promptId: string; taken: boolean }
  /** Once for each turn, after any prompts steered into it. `turn` is the prompt's id, or that of `turnStarted`. */
  | { type: "turnEnded"; turn: string; end: TurnEnd }
  /** The tool call `id` waits for the reply, which comes once its effect is journaled. */
  | { type: "wakeUpCall"; id: string; call: WakeUpCall; reply(reply: WakeUpReply): void }
  /** `id` is the short one that the agent was told. */
  | { type: "wakeUpCancelled"; id: string }
  | { type: "todos"; todos: Todo[] }
  /** Lists all background work that runs now. With `reportDue`, a subagent has ended and the agent will act on that. */
  | { type: "tasks"; tasks: Task[]; reportDue?: boolean }
  /** `costUsd` is what was spent since the last such event. One that may be replayed has its `offset` in the output. */
  | { type: "usage"; usage: Usage; offset?: number }
  /** The turn has cost about this much more. The next `usage` includes it. */
  | { type: "spending"; usd: number }
  /** How much of the model's context is in use, in the middle of a turn. */
  | { type: "context"; tokens: number }
  /** The agent compacts its context at this size, or else can hold no more. */
  | { type: "contextLimit"; tokens: number }
  | { type: "rateLimit"; rateLimit: RateLimit | null }
  /** Without `subscription`, the process does not use one. */
  | { type: "subscription"; subscription?: Subscription }
  /** The agent has named the task. */
  | { type: "title"; title: string }
  /** Last: the process is gone, or never started. Not sent after `end()`. */
  | { type: "exited"; failure: Failure };
