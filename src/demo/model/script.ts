/** A call is what a script asks of any agent. Paths may be relative to the agent's folder. */
export type Call =
  | { type: "run"; command: string; description?: string; background?: boolean }
  | { type: "read"; path: string }
  | { type: "write"; path: string; text: string }
  | { type: "edit"; path: string; before: string; after: string }
  | { type: "ask"; questions: { question: string; header: string; options: Record<string, string> }[] }
  | { type: "addTodo"; text: string }
  | { type: "markTodo"; id: string; status: "active" | "done" }
  /** Without `background`, the agent decides, and Claude Code runs it in the background. */
  | { type: "subagent"; prompt: string; background?: boolean }
  | { type: "enterPlan" }
  /** Without `plan`, the agent takes it from its plan file. */
  | { type: "proposePlan"; plan?: string }
  | { type: "tool"; name: string; input: unknown };

/** `pieces` is pulled one at a time while the reply is sent, `pauseMs` apart. */
export type Prose = { type: "text" | "thinking"; pieces: Iterable<string>; pauseMs: number };

/**
 * A part is one piece of a reply. `hang` keeps the reply open for good, and `fail` makes all of it an HTTP error.
 * `break` ends the stream with an error in the middle of its text. `drop` closes the connection in mid-reply.
 */
export type Part =
  | Prose
  | Call
  | { type: "hang" }
  | { type: "drop" }
  | { type: "fail"; status: number }
  | { type: "break"; text: string };

export type CallResult = { failed: boolean; text: string };

/** A script can see this much of the conversation. */
export type ScriptContext = {
  /** These are all the prompts that a person has typed, oldest first. The last one is being answered. */
  prompts: string[];
  /** The agent wants its plan written to this file for as long as it is in Plan. */
  planFile: string | undefined;
};

/** A conversation is a request to the model in any API's format. `planFile` is as it was at the last prompt. */
export type Conversation = ScriptContext & {
  /** There is one round for each reply since the last prompt that made calls. */
  rounds: { results: CallResult[]; planFile: string | undefined }[];
};

/** Yields a reply that makes calls, and is resumed with their results. */
export type ScriptRun<Outcome> = Generator<Part[], Outcome, CallResult[]>;

/** Returns the turn's last reply. It is played from the start for every request, so it must have no side effects. */
export type Script = (context: ScriptContext) => ScriptRun<Part[]>;

/**
 * Replays the script up to where the conversation stands. The server thus keeps no state, and resumes and forks work.
 */
export function nextReply(script: Script, { prompts, planFile, rounds }: Conversation): Part[] {
  const context = { prompts, planFile };
  const steps = script(context);
  let step = steps.next();
  for (const round of rounds) {
    if (step.done) break;
    context.planFile = round.planFile;
    step = steps.next(round.results);
  }
  return step.value;
}

export function prose(type: Prose["type"], text: string): Prose {
  return { type, pieces: [text], pauseMs: 0 };
}

/** Sends a reply and gives the result of its last call. */
export function* call(...parts: Part[]): ScriptRun<CallResult> {
  const results = yield parts;
  return results.at(-1) ?? { failed: true, text: "" };
}

/** Puts a plan to the person, after `lead`. A failed result is a rejection, and holds the feedback. */
export function* proposePlan(context: ScriptContext, plan: string, lead: Part[]): ScriptRun<CallResult> {
  if (!context.planFile) return yield* call(...lead, { type: "proposePlan", plan });
  const written = yield* call(...lead, { type: "write", path: context.planFile, text: plan });
  return yield* call({ type: "proposePlan", plan: written.failed ? plan : undefined });
}
