import { ERRANDS } from "./errands.ts";
import {
  type CallResult,
  call,
  type Part,
  type Prose,
  proposePlan,
  type ScriptContext,
  type ScriptRun,
} from "./model/script.ts";
import { FAULTY_CODE, FIXED_CODE, SOURCE_PATH } from "./sample.ts";

const WORD_PAUSE_MS = 18;

const PLAN = `# Stop losing cents when a bill is split

\`splitBill\` rounds every share down, and nobody pays the remainder.

1. In \`${SOURCE_PATH}\`, work out how many cents are left over, and add one each to the first shares.
2. Run \`node --test\`, where "never loses a cent" fails today.`;

const REVISED_PLAN = `${PLAN}
3. **New:** list what changed with \`git diff --stat\`, to show that nothing else was touched.`;

const DIAGNOSIS = `Found it. Every share is **rounded down**, and the remainder is dropped:

| Bill | People | Shares | Paid |
|---|---|---|---|
| $90.00 | 3 | 3 × $30.00 | $90.00 |
| $100.00 | 3 | 3 × $33.33 | **$99.99** |

I'll write a plan before I change anything.`;

const FIXED = `The missing cent is back. \`splitBill\` now hands the remainder out, one cent a person:

\`\`\`js
splitBill(10000, 3); // [3334, 3333, 3333]
\`\`\``;

const NEXT_STEPS =
  "**Changes** shows the diff, and the header has your next step: **Commit**. From a worktree, **Merge** follows, and lands the fix on `main` only if the tests pass.";

const CLOSING = "_That was a script. With your own credentials, run `reins` to work with a real model._";

/** Answers any prompt in the demo. */
export function* story(context: ScriptContext): ScriptRun<Part[]> {
  const errand = ERRANDS.find(({ prompt }) => prompt === context.prompts.at(-1));
  if (!errand) return yield* findTheCent(context);
  const { reply, files = {}, stopsAt } = errand;
  for (const [path, text] of Object.entries(files)) yield [{ type: "write", path, text }];
  if (!stopsAt) return [say(reply)];
  yield [say(reply), stopsAt];
  return [say(CLOSING)];
}

/** This story follows what the tools really return, so its summary is true. */
function* findTheCent(context: ScriptContext): ScriptRun<Part[]> {
  const source = yield* call(
    streamed("thinking", "A missing cent points to rounding. The place to look is where the shares are worked out."),
    say(
      "This is a **scripted demo**: my words are fixed, whatever you type. The agent, its tools and your approvals " +
        "are real.\n\nI'll start with the code that splits the bill.",
    ),
    { type: "read", path: SOURCE_PATH },
  );
  if (source.failed) return [say(`I couldn't read \`${SOURCE_PATH}\`, so the script ends here.\n\n${CLOSING}`)];
  if (!FAULTY_CODE.split("\n").every((line) => source.text.includes(line))) {
    const tests = yield* runTests(say("The faulty code is gone already, so I'll only run the tests."));
    return [say(`${verdict(tests)}\n\n${CLOSING}`)];
  }

  const revised = yield* agreeOnPlan(context);
  const todos = yield [
    say("Approved. I'll go step by step."),
    { type: "addTodo", text: "Share out the leftover cents" },
    { type: "addTodo", text: "Run the tests" },
  ];
  const [editing = "", testing = ""] = todos.map((todo) => /#(\d+)/.exec(todo.text)?.[1]);

  const edit = yield* call(
    { type: "markTodo", id: editing, status: "active" },
    { type: "edit", path: SOURCE_PATH, before: FAULTY_CODE, after: FIXED_CODE },
  );
  if (edit.failed) return [say(`The edit was not made, so the cent is still missing.\n\n${CLOSING}`)];

  const tests = yield* runTests(
    say("The fix is in. Now the tests."),
    { type: "markTodo", id: editing, status: "done" },
    { type: "markTodo", id: testing, status: "active" },
  );
  if (!tests.failed) yield [{ type: "markTodo", id: testing, status: "done" }];
  if (revised) yield [{ type: "run", command: "git diff --stat", description: "List what changed" }];
  return [say(`${FIXED}\n\n${verdict(tests)}\n\n${NEXT_STEPS}\n\n${CLOSING}`)];
}

/** Ends once a plan is approved, and tells whether that was the revised one. */
function* agreeOnPlan(context: ScriptContext): ScriptRun<boolean> {
  const lead: Part[] = [say(DIAGNOSIS)];
  if (!context.planFile) yield [...lead.splice(0), { type: "enterPlan" }];
  let answer = yield* proposePlan(context, PLAN, lead);
  const revised = answer.failed;
  while (answer.failed) {
    const apology = say("No file was changed. A real model would follow your feedback; this script has one revision.");
    answer = yield* proposePlan(context, REVISED_PLAN, [apology]);
  }
  return revised;
}

function runTests(...lead: Part[]): ScriptRun<CallResult> {
  return call(...lead, { type: "run", command: "node --test", description: "Run the tests" });
}

function verdict(tests: CallResult): string {
  if (!tests.failed) return "**The tests pass.**";
  if (tests.text.startsWith("Exit code")) return "**The tests fail:** their output is above.";
  return "**The tests were not run,** so this is unchecked.";
}

function say(text: string): Prose {
  return streamed("text", text);
}

function streamed(type: Prose["type"], text: string): Prose {
  return { type, pieces: text.split(/(?<=\s)(?=\S)/), pauseMs: WORD_PAUSE_MS };
}
