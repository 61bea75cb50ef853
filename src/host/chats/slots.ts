import { needsSlot } from "../../core/chat/slot.ts";
import type { ChatState } from "../../core/chat/state.ts";

type Member = Pick<ChatState, "id" | "ancestors">;
type Loan = { from: string; to: string };

/**
 * Limits how many agents work at once. All that it knows of working and waiting comes from the chats' journaled states.
 *
 * A working chat lends its slot to a descendant, or to a chat that its agent waits for: it does not count while one of
 * those works. So whatever holds a slot waits for nothing that is in line.
 */
export class Slots {
  readonly #limit: () => number;
  readonly #wake: (id: string) => void;
  readonly #working = new Map<string, Member>();
  readonly #waiting = new Map<string, Member & { ticket: number }>();
  readonly #loans = new Set<Loan>();
  #lastTicket = 0;
  #isDue = false;

  /** `wake` has the chat ask again. */
  constructor(limit: () => number, wake: (id: string) => void) {
    this.#limit = limit;
    this.#wake = wake;
  }

  /** Returns the chat's ticket if it has to wait. One that works already keeps its slot for its next turn. */
  ask(state: ChatState): number | undefined {
    if (this.#working.has(state.id) || this.#mayStart(state, this.#line()[0]?.id, this.#limit())) return undefined;
    return state.slotTicket ?? ++this.#lastTicket;
  }

  /** Takes in a chat's state, once that is journaled. */
  watch(state: ChatState): void {
    const { id, ancestors, slotTicket: ticket } = state;
    const works = needsSlot(state);
    if (works === this.#working.has(id) && ticket === this.#waiting.get(id)?.ticket) return;
    this.forget(id);
    if (works) this.#working.set(id, { id, ancestors });
    if (ticket) this.#waiting.set(id, { id, ancestors, ticket });
    this.#lastTicket = Math.max(this.#lastTicket, ticket ?? 0);
  }

  forget(id: string): void {
    this.#working.delete(id);
    this.#waiting.delete(id);
    this.review();
  }

  /** The agent of `from` waits for the chat `to`, until the returned function is called. */
  lend(from: string, to: string): () => void {
    const loan = { from, to };
    if (from !== to) this.#loans.add(loan);
    this.review();
    return () => this.#loans.delete(loan);
  }

  /** Starts the chats that may start, once the step that is under way is over. */
  review(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      if (!this.#waiting.size) return;
      const limit = this.#limit();
      let first: string | undefined;
      for (const chat of this.#line()) {
        if (this.#mayStart(chat, first, limit)) this.#wake(chat.id);
        if (this.#waiting.has(chat.id)) first ??= chat.id;
      }
    });
  }

  #line(): Member[] {
    return [...this.#waiting.values()].sort((a, b) => a.ticket - b.ticket);
  }

  #mayStart(chat: Member, first: string | undefined, limit: number): boolean {
    const working = [...this.#working.values()];
    const taken = this.#count(working);
    if (taken < limit && (first === undefined || first === chat.id)) return true;
    return this.#count([...working, chat]) <= taken;
  }

  #count(working: Member[]): number {
    const lenders = new Set(working.flatMap(({ ancestors = [] }) => ancestors.map(({ id }) => id)));
    for (const { from, to } of this.#loans) if (working.some(({ id }) => id === to)) lenders.add(from);
    return working.filter(({ id }) => !lenders.has(id)).length;
  }
}
