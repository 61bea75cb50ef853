import type { ChatHandle } from "../../src/client/client.ts";
import type { Mode } from "../../src/protocol/mode.ts";
import type { Answer, Request } from "../../src/protocol/request.ts";
import type { TestChat } from "../support/chat.ts";
import type { Connection } from "./connection.ts";
import { SeededRandom } from "./seeded-random.ts";

export const CHUNKS = 30;
export const DENIAL = "Not this one";

/** Each script starts with a name that no other prompt has, and appends lines that begin with that name. */
const STEPS = {
  command: (name) => `run echo ${name}a >> log`,
  slowCommand: (name) => `run echo ${name}a >> log; sleep 0.5`,
  twoCommands: (name) => `run echo ${name}a >> log ;; run echo ${name}b >> log`,
  stream: () => `stream ${CHUNKS} 25`,
  question: (name) => `ask ;; run echo ${name}a >> log`,
  plan: (name) => `propose Plan ${name}`,
  enterPlan: (name) => `enterplan ;; propose Plan ${name} ;; run echo ${name}a >> log`,
};

const ANYWHERE = ["command", "slowCommand", "twoCommands", "stream"];
const HABITS = {
  // Codex asks questions only in Plan.
  ask: ANYWHERE,
  edits: [...ANYWHERE, "question", "enterPlan"],
  full: [...ANYWHERE, "question"],
  plan: ["plan", "plan", "command", "stream", "question"],
};

export const CHATS = (Object.keys(HABITS) as Mode[]).map((mode) => ({
  mode,
  agent: mode === "ask" ? "codex" : "claude",
}));

export const linesIn = (text: string) => [...text.matchAll(/echo (\S+) >>/g)].map(([, line]) => line);

/** Drives one chat over a connection of their own, and notes what the host acknowledged. */
export class SimulatedUser {
  readonly prompts: { id: string; text: string }[] = [];
  readonly answers = new Map<string, Answer>();
  readonly allowedLines = new Set<string>();
  /** Collects violations as they happen, since they might not show afterwards. */
  readonly violations = new Set<string>();
  readonly feed: ChatHandle;
  readonly #connection: Connection;
  readonly #random: SeededRandom;
  #prompting = true;

  constructor(
    connection: Connection,
    readonly chat: TestChat,
    readonly mode: Mode,
    seed: string,
  ) {
    this.#random = new SeededRandom(`${seed} ${mode}`);
    this.#connection = connection;
    this.feed = connection.client.openChat(chat.id);
  }

  get waitingAgent() {
    const chat = this.feed.view.get()?.chat;
    return chat?.requests.length ? chat.agentPid : null;
  }

  lines() {
    return this.chat.file("log")?.trimEnd().split("\n").filter(Boolean) ?? [];
  }

  /** Resolves when the prompts have been stopped and the chat has nothing left to do. */
  async work() {
    const habits = this.#random.deal(HABITS[this.mode]);
    for (;;) {
      await this.#random.pause(200);
      const { status, requests, queue, failure } = await this.#call("chat/get");
      if (failure && !["interrupted", "agent"].includes(failure.cause)) throw new Error(JSON.stringify(failure));
      this.#watchLines();
      if (this.#prompting && queue.length === 0) await this.#send(habits.next().value);
      else if (requests.length) await this.#answer(requests[0]);
      else if (!this.#prompting && status !== "running" && queue.length === 0) return;
    }
  }

  stopPrompting() {
    this.#prompting = false;
  }

  async #send(habit: string) {
    const name = `${this.mode}-${this.prompts.length}`;
    const text = `say ${name} ;; ${STEPS[habit](name)}`;
    const { promptId } = await this.#call("chat/send", { prompt: text, key: name });
    this.prompts.push({ id: promptId, text });
  }

  async #answer(request: Request) {
    // The pause is long enough for faults to strike while requests are open.
    await this.#random.pause(700);
    this.#watchLines();
    const answer = this.#decide(request);
    if (request.kind === "permission" && answer.type === "allow") {
      for (const line of linesIn(request.command ?? "")) this.allowedLines.add(line);
    }
    await this.#call("chat/answer", { request: request.id, answer, key: request.id }).catch((error) => {
      // The audit finds out whether it counted.
      if (!error.message.startsWith("The answer counts")) this.violations.add(`Answer refused: ${error.message}`);
    });
    this.answers.set(request.id, answer);
  }

  #decide(request: Request): Answer {
    if (request.kind === "question") return { type: "choose", choices: [["Blue"]] };
    // The answer depends on the line and not on chance, so that a repeated call gets the same answer.
    const unwanted = request.kind === "permission" && /[37]a >>/.test(request.command ?? "");
    if (this.mode === "plan" || unwanted) return { type: "deny", message: DENIAL };
    return request.kind === "plan" ? { type: "allow", mode: "edits" } : { type: "allow" };
  }

  #watchLines() {
    if (this.mode !== "ask" && this.mode !== "plan") return;
    for (const line of this.lines()) if (!this.allowedLines.has(line)) this.violations.add(`Unapproved: ${line}`);
  }

  #call(method, params = {}) {
    return this.#connection.call(method, { chat: this.chat.id, ...params });
  }
}
