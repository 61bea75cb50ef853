import { expect, test } from "vitest";
import { replayedItems } from "./replay.ts";

const image = (data) => ({ type: "image", mimeType: "image/png", data });
const ended = (toolCallId, fields) => ({
  sessionUpdate: "tool_call",
  toolCallId,
  title: "Shoot",
  status: "completed",
  ...fields,
});

test("images come from a call's content and from a reply", () => {
  const updates = [
    ended("a", { content: [{ type: "content", content: image("AAAA") }] }),
    { sessionUpdate: "agent_message_chunk", content: image("CCCC") },
  ];
  const items = replayedItems(updates, { id: "session", cwd: "/app" }, 0);
  expect(items.map(({ images }) => images)).toEqual([["AAAA"], ["CCCC"]]);
});
