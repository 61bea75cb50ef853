export const SAMPLE_PROMPT = "Splitting $100 three ways loses a cent. Find out why, and fix it.";

export const SOURCE_PATH = "src/split.js";

export const FAULTY_CODE = `  const share = Math.floor(totalCents / people);
  return Array.from({ length: people }, () => share);`;

export const FIXED_CODE = `  const share = Math.floor(totalCents / people);
  const leftover = totalCents % people;
  // The first few people pay one cent more, so that the shares add up.
  return Array.from({ length: people }, (_, index) => share + (index < leftover ? 1 : 0));`;

/** The sample is a small project with one real bug, and a test that fails until it is fixed. */
export const SAMPLE_FILES = {
  "README.md": `# split-the-bill

Divides a bill between friends, in whole cents. Run the tests with \`node --test\`.
`,
  "package.json": `{
  "name": "split-the-bill",
  "private": true,
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  "reins.json": `{ "check": "node --test" }
`,
  [SOURCE_PATH]: `/** Returns what each person pays, in cents. */
export function splitBill(totalCents, people) {
  if (!Number.isInteger(people) || people < 1) {
    throw new RangeError("A bill needs at least one person.");
  }
${FAULTY_CODE}
}
`,
  "test/split.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { splitBill } from "../src/split.js";

test("splits an even bill evenly", () => {
  assert.deepEqual(splitBill(9000, 3), [3000, 3000, 3000]);
});

test("never loses a cent", () => {
  assert.deepEqual(splitBill(10000, 3), [3334, 3333, 3333]);
});

test("refuses an empty table", () => {
  assert.throws(() => splitBill(500, 0), RangeError);
});
`,
};
