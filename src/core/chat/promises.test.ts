import assert from "node:assert/strict";
import fc from "fast-check";
import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { MODES } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { isWider } from "../modes.ts";
import { processDeadline } from "./expiry.ts";
import { runOf, startedRunOf, terminalOf, turnOf } from "./owner.ts";
import { publicChat } from "./state.ts";

const anAgent = { kind: "agent", name: "an agent" };
const anApprover = { kind: "device", name: "Tablet", role: "approve" };
const failure = { cause: "agent", message: "It died." };
const pick = (list, n) => list[n % list.length];

const REQUESTS = [
  { kind: "permission", tool: "Bash", rules: ["Bash(ls)"] },
  { kind: "plan", plan: "# Plan" },
  { kind: "question", questions: [{ question: "Which?", multiSelect: false, options: [] }] },
];

/** Returns the state with what its owner holds beside it. */
const unfold = (state) => ({ ...state, run: runOf(state), turn: turnOf(state), terminal: terminalOf(state) });

/** Each gives the input for a chat in that state. The agent is free to misbehave. */
const COMMANDS = {
  send: (_, n, id) => ({ type: "send", prompt: { id, text: "work", by: person }, steer: n % 3 === 0 }),
  setMode: (_, n) => ({ type: "setMode", mode: pick(MODES, n), by: person }),
  setModeFromAgentShell: (_, n) => ({ type: "setMode", mode: pick(MODES, n), by: anAgent }),
  answer: ({ requests }, n) => {
    const request = pick(requests, n)?.request;
    const mode = request?.kind === "plan" ? pick([undefined, ...MODES.slice(1)], n) : undefined;
    const yes = request?.kind === "question" ? { type: "choose", choices: [["a"]] } : { type: "allow", mode };
    const answer = pick([yes, yes, yes, yes, { type: "deny" }, { type: "deny", message: "No" }], n);
    return { type: "answer", requestId: request?.id, answer, by: person };
  },
  limit: (_, n) => ({ type: "setMode", mode: pick(MODES, n), by: person, seconds: pick([0.004, 0.01, 0.03], n) }),
  limitByAnother: (_, n) => ({
    type: "setMode",
    mode: pick(MODES, n),
    by: pick([anAgent, anApprover], n),
    seconds: 0.05,
  }),
  setModeAsApprover: (_, n) => ({ type: "setMode", mode: pick(MODES, n), by: anApprover }),
  tick: () => ({ type: "tick" }),
  interrupt: () => ({ type: "interrupt" }),
  retry: () => ({ type: "retry", by: person }),
  sleep: () => ({ type: "sleep" }),
  archive: (_, n) => ({ type: "archive", archived: n % 2 === 0 }),
  steerQueued: ({ queue }, n) => ({ type: "changeQueue", id: pick(queue, n)?.id, change: { type: "steer" } }),
  configure: (_, n) => ({ type: "configure", change: { model: `model-${n}` } }),
  maintain: ({ owner }, n, id) =>
    owner.kind === "maintenance"
      ? owner.job === "move"
        ? { type: "folderChanged", cwd: `/moved-${n}`, trusted: false, skippedConfig: [] }
        : { type: "endMaintenance" }
      : { type: "beginMaintenance", id, job: pick(["rewind", "rewind", "import", "move"], n) },
  rewind: ({ owner }, n, id, chat) => {
    const from = pick(
      [...chat.items.values()].filter(({ kind }) => kind === "user"),
      n,
    )?.id;
    if (owner.kind !== "maintenance" || !from) return { type: "beginMaintenance", id, job: "rewind" };
    const resend = n % 2 ? { id, text: "again", by: person } : undefined;
    return { type: "rewind", from, sessionId: n % 3 ? id : null, carriesOver: n % 6 === 0, resend };
  },
};
const EVENTS = {
  ready: ({ mode }, n) => ({ type: "ready", mode: n % 3 ? mode : pick(MODES, n), pid: 1 }),
  mode: (_, n) => ({ type: "mode", mode: pick(MODES, n) }),
  obey: ({ run, mode }) => ({ type: "mode", mode: run?.change?.mode ?? mode }),
  request: (_, n, id) => ({
    type: "request",
    request: { id, title: "", ...pick(REQUESTS, n) },
    fingerprint: `${n % 3}`,
  }),
  withdrawn: ({ requests }, n) => ({ type: "withdrawn", requestId: pick(requests, n)?.request.id }),
  turnStarted: (_, _n, id) => ({ type: "turnStarted", turn: id }),
  turnEnded: ({ turn }, n) => ({
    type: "turnEnded",
    turn: turn?.id,
    end: n ? { type: "done" } : { type: "failed", failure },
  }),
  steered: ({ queue }, n) => ({ type: "steered", promptId: pick(queue, n)?.id, taken: n % 2 === 0 }),
  session: () => ({ type: "session", id: "session" }),
  exited: (_, n) => ({ type: "exited", failure: n % 5 ? failure : { ...failure, cause: "transcript" } }),
};
const MISHAPS = {
  prepared: ({ owner }, n, _id, chat) =>
    n % 10 ? chat.prepared() : { type: "prepared", id: owner.id, result: { step: "failed", failure } },
  promptReturned: () => ({ type: "promptReturned" }),
  steeredFound: ({ queue }, n) => ({
    type: "steeredFound",
    prompts: queue.map(({ id }) => ({ id, taken: n % 2 === 0 })),
  }),
  transcriptGone: ({ agentSessionId }) => ({ type: "transcriptGone", session: agentSessionId ?? "" }),
  settled: ({ run }, n) => ({
    type: "changeSettled",
    change: run?.change?.id ?? "",
    refused: n % 4 ? undefined : "no",
  }),
  stopTimedOut: ({ turn }) => ({ type: "stopTimedOut", turn: turn?.phase === "stopping" ? turn.id : "" }),
  recover: (_, n) => ({ type: "recover", kept: n % 2 === 0 }),
};

const inTerminal = ({ terminal }, event) => ({ type: "terminal", id: terminal?.id ?? "over", event });
/** A person is at the terminal, so a mode that it tells of is a person's. */
const TERMINAL = {
  toTerminal: (_, n, id) => ({
    type: "toTerminal",
    id: id,
    wrapper: { pid: 2, start: "" },
    mode: n % 4 ? undefined : pick(MODES, n),
    now: n % 3 === 0,
    by: person,
  }),
  takeOver: (_, n) => ({ type: "takeOver", when: pick(["idle", "now"], n) }),
  report: (state, n, id) => {
    const [first, ...rest] = state.requests;
    const isSettled = first && n % 4 === 0;
    const fresh = n % 2 ? [EVENTS.request(state, n, id)] : [];
    const report = {
      process: null,
      observed: true,
      busy: n % 3 > 0,
      mode: n % 7 < 3 ? pick(MODES, n) : undefined,
      requests: [...(isSettled ? rest : state.requests), ...fresh],
      settled: isSettled ? [{ request: first.request }] : [],
    };
    return inTerminal(state, { type: "report", report });
  },
  ended: (state, n) => inTerminal(state, { type: "ended", recorded: pick(MODES, n), exact: n % 2 === 0 }),
};

const common = [
  "limit",
  "limit",
  "send",
  "request",
  "answer",
  "toTerminal",
  "ended",
  "rewind",
  "steered",
  "report",
  "ended",
  "request",
  "answer",
  "send",
  "session",
  "exited",
  "ready",
  "ready",
  "request",
  "request",
  "answer",
  "answer",
  "obey",
  "settled",
  "settled",
];
const names = fc.constantFrom(...Object.keys({ ...COMMANDS, ...EVENTS, ...MISHAPS, ...TERMINAL }), ...common);
const scripts = fc.array(fc.tuple(names, fc.nat(29)), { maxLength: 120, size: "max" });

/** Half of all preparations finish before anything else happens, and the others meet every kind of input. */
function* play(chat, script) {
  chat.preparesAtOnce = false;
  for (const [index, [name, n]] of script.entries()) {
    const input = inputFor(chat, name, n, `input-${index}`);
    if (input) yield* attempt(chat, input);
    while (n % 2 && chat.state.owner.kind === "preparing") yield* attempt(chat, chat.prepared());
    if (n % 4 === 1 && chat.state.owner.phase === "starting") yield* attempt(chat, inputFor(chat, "ready", n));
    // The host checks a prompt just as it would leave, so only then can it come back.
    if (chat.effectTypes.includes("prompt") && index % 4 === 0) yield* attempt(chat, MISHAPS.promptReturned());
    else if (chat.effectTypes.includes("prompt") && n % 2)
      yield* attempt(chat, inputFor(chat, "send", 0, `steer-${index}`));
  }
}

function inputFor(chat, name, n, id) {
  const before = unfold(chat.state);
  // A turn can end only after its prompt was sent.
  if (name === "turnEnded" && !["sent", "stopping"].includes(before.turn?.phase)) return undefined;
  if (name === "promptReturned") return undefined;
  const made = { ...COMMANDS, ...EVENTS, ...MISHAPS, ...TERMINAL }[name](before, n, id, chat);
  return name in EVENTS ? { type: "agent", run: before.run?.id ?? "", event: made } : made;
}

function* attempt(chat, input) {
  const before = unfold(chat.state);
  try {
    const step = chat.do(input);
    yield { before, input, step: { ...step, state: unfold(step.state) }, now: chat.now };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    chat.effects = [];
  }
}

/**
 * Each checks the steps of one chat, and counts in `seen` the cases that put it to the test.
 * What runs for every step uses `assert`, since `expect` would take most of the time.
 */
const PROMISES = {
  "the mode never changes without a journaled cause, and widens only to what a person chose"(steps, seen) {
    const chosen = new Set();
    for (const { before, input, step } of steps) {
      if (input.by === person) chosen.add(input.mode ?? input.answer?.mode ?? (input.answer && before.level));
      const told =
        input.type === "terminal" && (input.event.report?.mode ?? (input.event.exact && input.event.recorded));
      // A timed choice that runs out on its way still leaves Plan, for the level that it goes back to.
      if (input.by === person)
        for (const level of [before.level, ...(before.timeLimits ?? []).map(({ back }) => back)])
          chosen.add(input.seconds || before.timeLimits ? level : undefined);
      let mode = before.mode;
      for (const { from, to, cause, by } of step.items.flatMap((item) => item.modeChange ?? [])) {
        expect([from, typeof cause]).toEqual([mode, "string"]);
        if (isWider(to, from) && to !== told) {
          seen.widenings++;
          expect([by, chosen.has(to)]).toEqual([person, true]);
        }
        mode = to;
      }
      assert.equal(step.state.mode, mode);
      if (mode !== "plan") assert.equal(step.state.level, mode);
    }
  },

  "the agent gets no answer but a person's, once, and for the same call"(steps, seen) {
    const fingerprints = new Map();
    const given = [];
    for (const { input, step } of steps) {
      if (input.event?.type === "request") fingerprints.set(input.event.request.id, input.event.fingerprint);
      for (const open of input.event?.report?.requests ?? []) fingerprints.set(open.request.id, open.fingerprint);
      if (input.type === "answer") given.push(`${fingerprints.get(input.requestId)} ${input.answer.type}`);
      for (const { requestId, answer } of step.effects.filter((effect) => effect.type === "answer")) {
        const index = given.indexOf(`${fingerprints.get(requestId)} ${answer.type}`);
        expect(index).not.toBe(-1);
        given.splice(index, 1);
        seen.delivered++;
      }
    }
  },

  "a prompt is sent at most once, and only to an agent that is in no wider a mode"(steps, seen) {
    const sent = new Set();
    for (const { before, input, step } of steps) {
      if (input.type === "promptReturned") sent.delete(before.turn.id);
      for (const { type, promptId } of step.effects.filter((effect) => effect.promptId)) {
        expect(sent.has(promptId)).toBe(false);
        sent.add(promptId);
        seen.prompts++;
        if (type === "prompt") expect(step.state.run).toMatchObject({ reported: step.state.mode, change: null });
      }
    }
  },

  "a terminal and a process of the host never drive together, and a trip there loses no prompt"(steps, seen) {
    for (const { before, step } of steps) {
      const { terminal, run, turn, queue } = step.state;
      const { driver } = publicChat(step.state);
      assert.equal(driver, terminal ? "terminal" : "host");
      if (!terminal) continue;
      assert(!run && !turn);
      assert(!step.effects.some(({ type }) => ["launch", "attach", "prompt", "steer"].includes(type)));
      const shelved = step.items.filter((item) => item.kind === "user");
      assert(queue.length + shelved.length >= before.queue.length);
      if (!before.terminal) seen.trips++;
    }
  },

  "past its deadline no chat is at the timed level, whatever anyone but a person does"(steps, seen) {
    // What the last timed choice promised, until a person chooses again or approves a plan into another level.
    let promise: { mode: string; until: number } | undefined;
    for (const { before, input, step, now } of steps) {
      const { mode, level, timeLimits = [], run, terminal } = step.state;
      const named = input.mode ?? input.answer?.mode;
      if (input.by === person && named && named !== "plan") promise = undefined;
      const changes = step.items.flatMap((item) => item.modeChange ?? []);
      for (const { from, to, cause, by, timeLimits: [first] = [] } of changes) {
        if (cause === "expired") {
          seen.expiries++;
          expect([isWider(to, from), to === "plan"]).toEqual([false, from === "plan"]);
        } else if (cause === "terminal") promise = undefined;
        else if (by === person && to !== "plan") promise = first && { mode: to, until: first.until };
      }
      // A terminal's mode is as last known, and it is the pending one that its calls are held to.
      if (terminal?.pending && mode !== "plan" && !isWider(terminal.pending.mode, mode)) continue;
      if (promise && promise.until <= now) {
        seen.outlived++;
        expect([isWider(promise.mode, mode), isWider(promise.mode, level)]).toEqual([true, true]);
      }
      assert(timeLimits.every(({ until, back }) => until > now && isWider(level, back)));
      // A process that has a timed level can't keep it, even if this step is the host's last.
      for (const { until, back } of run?.id === before.run?.id ? timeLimits : []) {
        if (startedRunOf(step.state) && isWider(run.reported, back))
          expect(processDeadline(step.state) ?? Infinity).toBeLessThanOrEqual(until);
      }
    }
  },

  "every way out of sleep is prepared, and no prompt is lost or left with nobody to run it"(steps, seen) {
    const accepted = new Set();
    const onTimeline = new Set();
    for (const { before, input, step } of steps) {
      const { owner, turn, queue } = step.state;
      if (owner.kind === "asleep") assert.equal(turn?.phase ?? "parked", "parked");
      const isNew = owner.kind !== before.owner.kind || step.state.run?.id !== before.run?.id;
      if (isNew && ["agent", "terminal", "maintenance"].includes(owner.kind) && owner.job !== "move") {
        expect([before.owner.kind, input.type]).toEqual(["preparing", "prepared"]);
      }
      if (input.prompt ?? input.resend) accepted.add((input.prompt ?? input.resend).id);
      for (const item of step.items) if (item.kind === "user") onTimeline.add(item.id);
      // A prompt that the agent dropped comes back under a new id, so they are counted.
      assert(onTimeline.size + queue.length >= accepted.size);
      for (const { type } of [input, ...step.effects]) if (type in seen) seen[type]++;
    }
  },
};

/** A promise that was put to the test less often than this would hold by luck. */
const AT_LEAST = {
  widenings: 500,
  delivered: 500,
  prompts: 500,
  trips: 500,
  expiries: 300,
  outlived: 300,
  launch: 100,
  steer: 100,
  rewind: 100,
  promptReturned: 100,
};

// Playing a script costs far more than checking it, so each is played once for all the promises.
test("every promise holds, whatever people, agents and terminals do", () => {
  const seen = Object.fromEntries(Object.keys(AT_LEAST).map((name) => [name, 0]));
  const property = fc.property(fc.constantFrom(...MODES), scripts, (mode, script) => {
    const steps = [...play(new SimulatedChat(mode), script)];
    for (const [promise, check] of Object.entries(PROMISES)) {
      try {
        check(steps, seen);
      } catch (cause) {
        throw new Error(`Broken: ${promise}`, { cause });
      }
    }
  });
  fc.assert(property, { seed: 7_346, numRuns: 1_300 });
  expect(Object.entries(seen).filter(([name, count]) => count <= AT_LEAST[name])).toEqual([]);
}, 180_000);
