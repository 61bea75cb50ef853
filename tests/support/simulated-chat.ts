import { createChat } from "../../src/core/chat/create.ts";
import { decide } from "../../src/core/chat/decide.ts";
import { runOf, startedRunOf, turnOf } from "../../src/core/chat/owner.ts";
import { publicChat } from "../../src/core/chat/state.ts";
import { DEFAULT_SETTINGS } from "../../src/protocol/chat-settings.ts";

export const person = { kind: "device", name: "Phone" };

/** The pure rules with a journal in memory. The test plays the host and the agent. */
export class SimulatedChat {
  items = new Map();
  /** Of the last step. */
  effects = [];
  now = 0;
  /** Without this, the test reports each preparing step itself. */
  preparesAtOnce = true;
  autoResume = true;
  /** The host's other chats, and its limit on working agents. */
  host = {};
  #queued = new Map();
  #ids = 0;

  constructor(mode = "ask") {
    const fields = { id: "chat", agent: "claude", cwd: "/project", settings: DEFAULT_SETTINGS, skippedConfig: [] };
    this.#keep(createChat({ ...fields, start: { how: "new", named: mode }, by: person }, this.#context()));
  }

  get chat() {
    return publicChat(this.state);
  }

  get run() {
    return runOf(this.state);
  }

  get turn() {
    return turnOf(this.state);
  }

  get effectTypes() {
    return this.effects.map((effect) => effect.type);
  }

  do(input) {
    const step = this.#keep(decide(this.state, input, this.#context()));
    if (!this.preparesAtOnce || this.state.owner.kind !== "preparing") return step;
    const effects = step.effects.filter(({ type }) => type !== "prepare");
    // A preparation takes no time.
    this.now--;
    const next = this.do(this.prepared());
    this.effects = [...effects, ...next.effects];
    return { ...next, items: [...step.items, ...next.items], effects: this.effects };
  }

  /** Returns the input that says that the current preparing step went well. */
  prepared() {
    const { id, step } = this.state.owner;
    return { type: "prepared", id, result: { step, trusted: false, skippedConfig: [], run: `run-${++this.#ids}` } };
  }

  send(text, steer = false) {
    const id = `prompt-${++this.#ids}`;
    this.do({ type: "send", prompt: { id, text, by: person }, steer });
    return id;
  }

  agent(event, run = this.run?.id) {
    return this.do({ type: "agent", run, event });
  }

  /** Sends a prompt and lets the agent start. */
  running(text = "work") {
    const id = this.send(text);
    if (!startedRunOf(this.state)) this.agent({ type: "ready", mode: this.state.mode, pid: 1 });
    this.agent({ type: "session", id: "session" });
    return id;
  }

  ask(request) {
    this.agent({
      type: "request",
      request: { title: "A request", ...request },
      fingerprint: request.fingerprint ?? request.id,
    });
  }

  answer(requestId, answer) {
    return this.do({ type: "answer", requestId, answer, by: person });
  }

  /** The agent obeys the pending change of mode. */
  confirm() {
    const { id, mode } = this.run.change;
    this.agent({ type: "mode", mode });
    this.do({ type: "changeSettled", change: id });
  }

  #context() {
    return {
      now: ++this.now,
      newId: () => `id-${++this.#ids}`,
      autoResume: () => this.autoResume,
      ...this.host,
      promptText: (id) => this.#queued.get(id) ?? this.items.get(id).text,
      userItem: (id) => this.items.get(id),
      outcomeOf: (id) => this.items.get(`request-${id}`)?.outcome,
      approvedPlanBefore: () => undefined,
      unfinishedItems: () => [...this.items.values()].filter((item) => item.streaming || item.status === "running"),
    };
  }

  #keep(step) {
    this.state = step.state;
    this.effects = step.effects;
    for (const item of step.items) this.items.set(item.id, item);
    for (const { id, text } of step.queued) this.#queued.set(id, text);
    return step;
  }
}
