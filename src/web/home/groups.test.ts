import { expect, test, vi } from "vitest";
import { groupChats, INBOX } from "./groups.ts";

vi.mock("../connection/hosts.ts", () => ({ ownerOf: () => undefined }));
vi.mock("./overviews.ts", () => ({ overviewOf: ({ overview }) => overview }));

const chat = (id, fields = {}) => ({
  id,
  cwd: "/shop",
  status: "idle",
  summary: "Done.",
  updatedAt: 1,
  createdAt: 1,
  parent: null,
  ...fields,
});

function sections(...chats) {
  const groups = groupChats(chats);
  return Object.keys(INBOX).flatMap((key) => groups[key].map(() => key));
}

test.each([
  [{ status: "failed" }, ["needs"]],
  [{ unread: true, summary: "Should I drop the column?" }, ["needs"]],
  [{ status: "running" }, ["working"]],
  [{ status: "running", slotTicket: 1 }, ["held"]],
  [{ overview: { root: "/worktree", work: "unmerged" } }, ["review"]],
  [{ parent: null, reviews: "parent", unread: true }, ["review"]],
  [{ unread: true }, []],
])("a chat at rest, with %j under it, is in %j", (fields, expected) => {
  expect(sections(chat("child", { parent: "parent", ...fields }), chat("parent"))).toEqual(expected);
});

test("attempts are listed once, where the most pressing belongs", () => {
  const attempt = (number, fields) => chat(`${number}`, { race: "r", attempt: { number }, ...fields });
  expect(sections(attempt(1, { unread: true }), attempt(2, { status: "running" }))).toEqual(["working"]);
  expect(sections(attempt(1), attempt(2), chat("child", { parent: "2", status: "failed" }))).toEqual(["needs"]);
});
