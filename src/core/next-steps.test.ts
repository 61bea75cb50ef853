import { expect, test } from "vitest";
import { nextSteps } from "./next-steps.ts";

const ready = {
  branch: "task",
  base: "main",
  ahead: 1,
  behind: 0,
  uncommitted: 0,
  conflicts: [],
  unresolved: [],
  operation: null,
  merged: false,
  inWorktree: true,
  remote: null,
  check: null,
  pr: null,
  merge: null,
};
const hosted = { name: "origin", isHosted: true, exists: true, unpushed: 0, unpulled: 0, rewritten: false };

test.each([
  [null, { ahead: 0 }],
  ["commit", { uncommitted: 1, behind: 1 }],
  ["update", { uncommitted: 1, behind: 1, onlyOthersWork: true }],
  ["update", { behind: 1 }],
  ["resolve", { operation: "merge", conflicts: ["a"], unresolved: ["a"], uncommitted: 1 }],
  ["finish", { operation: "rebase", branch: null, conflicts: ["a"], uncommitted: 1 }],
  ["resolve", { check: { state: "failed" } }],
  ["resolve", { behind: 1, merge: { state: "failed", failure: { cause: "conflict" } } }],
  ["merge", { merge: { state: "failed", failure: { cause: "other" } } }],
  [null, { merge: { state: "checking" } }],
  ["push", { remote: { ...hosted, unpushed: 1 } }],
  ["update", { remote: { ...hosted, unpushed: 1, unpulled: 1 } }],
  ["openPullRequest", { remote: hosted }],
  ["merge", { remote: { ...hosted, isHosted: false } }],
  ["mergePullRequest", { remote: hosted, pr: { state: "open" } }],
  [null, { remote: hosted, pr: { state: "draft" } }],
  [null, { remote: { ...hosted, unpushed: 1, rewritten: true }, pr: { state: "open" } }],
  ["cleanUp", { merged: true, behind: 3, remote: { ...hosted, unpushed: 1 } }],
  ["pushBase", { merged: true, unpushedBase: { remote: "origin", commits: 2 } }],
  ["commit", { merged: true, uncommitted: 1 }],
  [null, { merged: true, inWorktree: false }],
  ["push", { branch: "main", base: null, ahead: 0, remote: { ...hosted, unpushed: 2 } }],
  [null, { branch: null }],
])("the next step is %s for %j", (next, facts) => {
  expect(nextSteps({ ...ready, ...facts }).next).toBe(next);
});
