import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Demo } from "./demo.ts";
import type { Part } from "./model/script.ts";
import { createRepository } from "./repository.ts";

/** An errand is one of the other chats in `reins demo --busy`. The script knows it by its prompt. */
type Errand = {
  prompt: string;
  reply: string;
  /** The agent writes these in a worktree, where they are checked and committed. */
  files?: Record<string, string>;
  /** The turn stays open on this. */
  stopsAt?: Part;
  /** This message is sent in two hours. */
  later?: string;
};

const STOREFRONT = {
  "package.json": `{ "name": "storefront", "private": true, "type": "module" }\n`,
  "reins.json": `{ "check": "node --test" }\n`,
};

function tested(name: string, source: string, actual: string, expected: string): Record<string, string> {
  return {
    [`src/${name}.js`]: source,
    [`test/${name}.test.js`]: `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "../src/${name}.js";

test("${name}", () => assert.equal(${actual}, ${expected}));
`,
  };
}

export const ERRANDS: Errand[] = [
  {
    prompt: "Add a cart total",
    reply: "The cart now has a total, in whole cents, with a test.",
    files: tested(
      "total",
      "export const total = (lines) => lines.reduce((sum, { cents, count }) => sum + cents * count, 0);\n",
      "total([{ cents: 250, count: 2 }])",
      "500",
    ),
  },
  {
    prompt: "Ship orders over $50 for free",
    reply: "Shipping is free above $50, and $4.95 otherwise.",
    files: tested(
      "shipping",
      "const FREE_ABOVE = 5000;\n\nexport const shipping = (cents) => (cents > FREE_ABOVE ? 0 : 495);\n",
      "shipping(5001)",
      "0",
    ),
  },
  { prompt: "Move the checkout tests to Playwright", reply: "I'll start with the cart.", stopsAt: { type: "hang" } },
  { prompt: "Watch the release", reply: "I'll look again when you ask.", later: "Is the deploy done?" },
  {
    prompt: "Add rate limiting to the public API",
    reply: "One choice first.",
    stopsAt: {
      type: "ask",
      questions: [
        {
          header: "Limit by",
          question: "What should the limit count by?",
          options: {
            "API key": "Fair to offices that share an address",
            "IP address": "Also covers callers with no key",
          },
        },
      ],
    },
  },
];

/** Gives the demo's running host a second project with work in every state, through the command line in `program`. */
export async function runErrands({ env, demo }: Omit<Demo, "close">, program: string): Promise<void> {
  const cwd = join(demo.cwd, "..", "storefront");
  await createRepository(cwd, STOREFRONT, env);
  async function reins(...args: string[]): Promise<{ id: string }> {
    const { stdout } = await promisify(execFile)(process.execPath, [program, ...args, "--json"], { cwd, env });
    return JSON.parse(stdout);
  }

  await reins("trust");
  await reins("schedule", "add", "0 9 * * 1-5", "Update the dependencies", "--worktree", "--mode", "edits");
  for (const { prompt, files, later } of ERRANDS) {
    const flags = files ? ["--worktree", "--mode", "edits", "--check", "--wait"] : later ? ["--wait"] : [];
    const { id } = await reins("new", prompt, "--title", prompt, ...flags);
    if (files) await reins("commit", id, "--all", "-m", prompt);
    if (later) await reins("send", id, later, "--in", "2h");
  }
}
