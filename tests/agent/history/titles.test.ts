import { expect, test } from "vitest";
import { TestChat } from "../../support/chat.ts";
import { ownWorld } from "../../support/world.ts";

test("a chat takes the title that Claude Code gives it, and a fork of it keeps another", async () => {
  const world = await ownWorld({ host: false, model: { aside: '{"title":"Fix the cart total"}' } });
  // The agent counts its request for a title as nonessential traffic.
  await world.startHost({ ...world.offline, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: undefined });
  const chat = await world.newChat({ prompt: "say the sum in the cart is wrong, can you look ;; hang" });
  await chat.until(({ title }) => title === "Fix the cart total");
  await chat.interrupt();

  const fork = new TestChat(world, await world.client.call("chat/fork", { chat: chat.id }));
  await fork.turn("say another way");
  expect((await fork.state()).title).toBe("Fork: Fix the cart total");
});
