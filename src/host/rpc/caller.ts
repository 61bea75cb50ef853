import type { ChatState } from "../../core/chat/state.ts";
import { isWider, outlasts } from "../../core/modes.ts";
import { type Access, type CallerRole, may, whyNot } from "../../protocol/access.ts";
import type { Notifications } from "../../protocol/methods.ts";
import { MODE_LABELS, type Mode, type TimeLimit } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Actor } from "../../protocol/request.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";
import { requireNoWiderFlags } from "../chats/inherited-flags.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Progress } from "../history/catch-up.ts";

type Notify = <Name extends keyof Notifications>(name: Name, params: Notifications[Name]) => void;

const NO_CHAT =
  "This is the shell of an agent that runs no chat on this host, so it can only read. Its chat may have been deleted, put to sleep or not begun.";

/** A caller knows who is at the other end of a connection, what they may do, and what they have subscribed to. */
export class Caller {
  actor: Actor;
  readonly notify: Notify;
  /** The caller's next new chat takes this id, because an agent was prewarmed with it. */
  nextChatId: string | undefined;
  /** `host/hello` sets this version. Until then, the host can't tell a person's shell from an agent's. */
  wire: number | undefined;
  readonly #subscriptions = new Map<string, () => void>();
  /** This is set when the caller is a command in an agent's shell. */
  #findOwnChat: (() => LiveChat | undefined) | undefined;
  #agents: AgentCatalog | undefined;
  #hasLeft = false;

  constructor(actor: Actor, notify: Notify) {
    this.actor = actor;
    this.notify = notify;
  }

  /** A connection that is an agent's stays that agent's, whatever a later `host/hello` says. */
  actAsAgent(findOwnChat: () => LiveChat | undefined, agents: AgentCatalog): void {
    // An agent may do more than a device that only watches.
    if (this.actor.kind === "device")
      throw new Refusal("forbidden", "An agent's shell can't use a device's connection.");
    this.#findOwnChat ??= findOwnChat;
    this.#agents = agents;
    this.actor = { kind: "agent", name: "an agent" };
  }

  /** Returns an agent's chat, or nothing for a person. An agent that has no chat here is refused. */
  #requireOwnChat(): LiveChat | undefined {
    if (!this.#findOwnChat) return undefined;
    const chat = this.#findOwnChat();
    if (!chat) throw new Refusal("forbidden", NO_CHAT);
    return chat;
  }

  /** Returns the id of the calling device, and refuses any other caller. */
  get deviceId(): string {
    if (!this.actor.deviceId) throw new Refusal("forbidden", whyNot("shell", "own"));
    return this.actor.deviceId;
  }

  get #role(): CallerRole {
    const { kind, role = "watch" } = this.actor;
    // Reins writes prompts, and calls no method. If it did, it would have no more access than an agent.
    if (kind === "reins") return "agent";
    return kind === "device" ? role : kind;
  }

  may(access: Access): boolean {
    return may(this.#role, access);
  }

  requireAccess(access: Access): void {
    const { kind } = this.actor;
    if (!this.may(access)) throw new Refusal("forbidden", whyNot(this.#role, access));
    const own = access === "read" ? undefined : this.#requireOwnChat();
    if (own?.state.reviews) throw new Refusal("forbidden", "This agent gives a second opinion, so it can only read.");
    if (own) this.actor = { kind, name: `the agent of chat ${own.state.id.slice(0, 8)}` };
  }

  /** An agent could otherwise borrow another chat's access. */
  requireMayUse(mode: Mode): void {
    const own = this.#requireOwnChat()?.state.mode;
    if (!own || !isWider(mode, own)) return;
    throw new Refusal(
      "forbidden",
      `This is the shell of an agent in ${MODE_LABELS[own]}, which can't drive or create a chat in ${MODE_LABELS[mode]}.`,
    );
  }

  /** Returns the state of an agent's own chat. Every chat that the agent starts inherits its flags. */
  get ownChat(): ChatState | undefined {
    return this.#requireOwnChat()?.state;
  }

  /** Returns the id of an agent's own chat, and refuses nobody. */
  get ownChatId(): string | undefined {
    return this.#findOwnChat?.()?.state.id;
  }

  /** Returns the time limits of an agent's own chat. Every chat that the agent starts inherits them. */
  get timeLimits(): TimeLimit[] | undefined {
    return this.#requireOwnChat()?.state.timeLimits;
  }

  /** An agent may drive only a chat whose access is no wider, and lasts no longer, than its own. */
  requireMayDrive(chat: LiveChat): void {
    this.requireMayUse(chat.state.mode);
    if (this.#agents) requireNoWiderFlags(this.#agents, this.ownChat, chat.state);
    if (outlasts(chat.state, this.timeLimits)) {
      throw new Refusal(
        "forbidden",
        "This agent's access has a time limit, so it can't drive a chat whose access lasts longer.",
      );
    }
  }

  /** Returns a function that reports the progress of the command with that key, a few times a second at most. */
  progress(key: string | undefined): Progress {
    let reportedAt = 0;
    return (done, total) => {
      if (key === undefined || Date.now() - reportedAt < 100) return;
      reportedAt = Date.now();
      this.notify("progress", { key, done, total });
    };
  }

  /** Replaces an earlier subscription to the same thing. */
  subscribe(topic: string, start: () => () => void): void {
    this.unsubscribe(topic);
    this.#subscriptions.set(topic, start());
    // The first event may be the one that disconnects a slow reader.
    if (this.#hasLeft) this.unsubscribe(topic);
  }

  /** Replaces an earlier `cleanUp` for the same thing, without running it. */
  onLeave(topic: string, cleanUp: () => void): void {
    this.#subscriptions.set(topic, cleanUp);
  }

  unsubscribe(topic: string): void {
    this.#subscriptions.get(topic)?.();
    this.#subscriptions.delete(topic);
  }

  leave(): void {
    this.#hasLeft = true;
    for (const topic of this.#subscriptions.keys()) this.unsubscribe(topic);
  }
}
