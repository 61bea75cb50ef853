import { expect } from "vitest";
import type { Script } from "../../src/demo/model/script.ts";
import { followVerbs } from "../../src/demo/model/verbs.ts";
import type { Item } from "../../src/protocol/item.ts";
import { CHUNKS, DENIAL, linesIn, type SimulatedUser } from "./simulated-user.ts";

export type Strike = { fault: string; harmful: boolean; from: number; to: number };

export const HANDED_BACK = "The check failed";

/** Records what the scripted model was sent. */
export class ModelLog {
  readonly reached = new Set<string>();
  readonly doubled = new Set<string>();

  readonly script: Script = (scene) => {
    for (const [index, prompt] of scene.prompts.entries()) {
      this.reached.add(prompt);
      if (scene.prompts.indexOf(prompt) !== index) this.doubled.add(prompt);
    }
    const isHandedBack = scene.prompts.at(-1)?.startsWith(HANDED_BACK);
    return followVerbs(isHandedBack ? { ...scene, prompts: ["run touch fixed.env"] } : scene);
  };
}

/** Checks a settled chat against what its person was told, and counts what it saw. */
export async function audit(person: SimulatedUser, modelLog: ModelLog, struck: Strike[]) {
  const items = await person.chat.items();
  const turns = turnsOf(items);
  const lines = person.lines();
  expect.soft([...person.violations]).toEqual([]);
  expect.soft(turns.map(([{ id, text }]) => ({ id, text }))).toEqual(person.prompts);
  for (const turn of turns) auditTurn(turn, person, lines, modelLog);
  const firstHarm = struck.find(({ harmful }) => harmful)?.from ?? Number.POSITIVE_INFINITY;
  const needless = turns.filter((turn) => wasInterrupted(turn.filter(({ at }) => at < firstHarm)));
  expect.soft(needless.flat().map(describe), "Interrupted though no agent had been killed").toEqual([]);
  const stranded = turns.filter((turn) => failedToResume(turn, struck));
  expect.soft(stranded.flat().map(describe), "Not resumed though nothing struck after the answer").toEqual([]);
  await auditModes(person, items);

  const shown = () => person.feed.view.get()?.items.slice(-20);
  await expect.poll(shown, { message: "What a subscriber shows" }).toEqual(items.slice(-20));
  const interrupted = turns.filter(wasInterrupted).length;
  const outlived = items.filter(outlivedAgent).length;
  const resumed = items.filter(({ request }) => request?.note?.includes("was restarted")).length;
  const unapplied = items.filter(({ text }) => text.includes("answer was not applied")).length;
  return {
    prompts: turns.length,
    interrupted,
    outlived,
    resumed,
    unapplied,
    answers: person.answers.size,
    lines: lines.length,
  };
}

function auditTurn(turn: Item[], person: SimulatedUser, lines: string[], modelLog: ModelLog) {
  const prompt = turn[0].text;
  const story = storyOf(turn);
  const check = (claim: string, value: unknown) => expect.soft(value, `${claim}, in\n${story}\n`);
  const finished = !wasInterrupted(turn);

  check("The model gets a prompt once", modelLog.doubled.has(prompt)).toBe(false);
  if (finished) check("The prompt reached the model", modelLog.reached.has(prompt)).toBe(true);
  const unfinished = turn.filter((item) => item.streaming || item.status === "running");
  check("Nothing is left running", unfinished).toEqual([]);

  const requests = turn.filter((item) => item.kind === "request");
  for (const { request, outcome } of requests) {
    check("A request is answered", outcome?.type).toBe("answered");
    const given = person.answers.get(request.id);
    if (given) check("The answer is the one given", outcome?.answer).toEqual(given);
    if (person.mode === "full") check("Full access asks no permission", request.kind).not.toBe("permission");
  }
  if (finished && / ;; (ask|propose)/.test(prompt)) {
    check(
      "A plan or a question reaches the person",
      requests.some(({ request }) => request.kind !== "permission"),
    ).toBe(true);
  }

  // Codex gets a denial's words as a message, which the model follows in place of the rest of its script.
  const redirected = turn.some(({ text }) => text === `echo: ${DENIAL}`);
  for (const line of linesIn(prompt)) {
    const runs = lines.filter((each) => each === line).length;
    const asked = requests.filter(({ request }) => linesIn(request.command ?? "").includes(line));
    const denied = asked.length ? asked.some(({ outcome }) => outcome?.answer?.type === "deny") : redirected;
    check(`How often ${line} was written`, runs).toBeOneOf(denied ? [0] : finished ? [1] : [0, 1]);
  }

  if (prompt.includes("stream")) {
    const text = turn.map((item) => (item.kind === "assistant" ? item.text : "")).join("");
    const chunks = [...text.matchAll(/\[(\d+)@/g)].map(([, index]) => Number(index));
    check("A stream has no gap and no repeat", chunks).toEqual([...Array(finished ? CHUNKS : chunks.length).keys()]);
  }
}

/** Checks a turn that asks nothing. `log` is the text of the file that it appends to. */
export function auditUnattendedTurn(turn: Item[], log: string | undefined, modelLog: ModelLog) {
  const prompt = turn[0].text;
  const check = (claim: string, value: unknown) => expect.soft(value, `${claim}, in\n${storyOf(turn)}\n`);
  check("The model gets a prompt once", modelLog.doubled.has(prompt)).toBe(false);
  for (const line of linesIn(prompt)) {
    const runs = (log ?? "").split("\n").filter((each) => each === line).length;
    check(`How often ${line} was written`, runs).toBeOneOf(wasInterrupted(turn) ? [0, 1] : [1]);
  }
}

/** Only the chat in Accept edits has a script that enters Plan, and a person who approves plans. */
async function auditModes({ chat, mode }: SimulatedUser, items: Item[]) {
  const changes = items.flatMap((item) => (item.modeChange?.from ? [item.modeChange] : []));
  const intended = mode === "edits" ? ["edits to plan: agent", "plan to edits: plan-approved"] : [];
  const seen = changes.map(({ from, to, cause }) => `${from} to ${to}: ${cause}`);
  expect.soft(seen.filter((change) => !intended.includes(change))).toEqual([]);
  expect.soft((await chat.state()).mode).toBe(changes.at(-1)?.to ?? mode);
}

export function turnsOf(items: Item[]) {
  const turns: Item[][] = [];
  for (const item of items) {
    if (item.kind === "user") turns.push([]);
    turns.at(-1)?.push(item);
  }
  return turns;
}

export function wasInterrupted(turn: Item[]) {
  return turn.some((item) => item.topic === "error");
}

function outlivedAgent({ request }: Item) {
  return request?.note?.includes("process has ended");
}

function failedToResume(turn: Item[], struck: Strike[]) {
  const answer = turn.findLast(outlivedAgent)?.outcome;
  const error = turn.find((item) => item.topic === "error");
  if (!answer || !error) return false;
  return !struck.some(({ fault, from, to }) => fault !== "connection" && to >= answer.at && from <= error.at);
}

export function storyOf(items: Item[]) {
  return items.map(describe).join("\n");
}

function describe(item: Item) {
  const facts = [item.status, item.command, item.request?.command, item.request?.note, item.outcome?.type, item.detail];
  return `  ${clock(item.at)} ${item.kind}: ${[item.text.replace(/@[\d.]+/g, ""), ...facts].filter(Boolean).join(" | ")}`;
}

export function clock(at: number) {
  return new Date(at).toISOString().slice(14, 23);
}
