import { expect, test } from "vitest";
import { answerMessages, newId, sendError, sendEvent } from "../../../src/demo/model/anthropic.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { sharedWorld } from "../../support/world.ts";

const REFUSAL = { stop_reason: "refusal", stop_details: { type: "refusal", category: "cyber" } };

/** A test sets this to answer the requests that it wants to fail, and returns whether it did. */
let fail = (_model, _response) => false;

const route = {
  path: /^\/v1\/messages$/,
  answer: (body, response, script, aside) =>
    (body.tools?.length && fail(body.model, response)) || answerMessages(body, response, script, aside),
};
const world = sharedWorld({ model: { routes: [route] } });

function replyAndStop(response, model, text, delta) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  response.writeHead(200, { "content-type": "text/event-stream" });
  sendEvent(response, "message_start", { message: { id: newId("msg"), role: "assistant", model, content: [], usage } });
  sendEvent(response, "content_block_start", { index: 0, content_block: { type: "text", text: "" } });
  sendEvent(response, "content_block_delta", { index: 0, delta: { type: "text_delta", text } });
  sendEvent(response, "content_block_stop", { index: 0 });
  sendEvent(response, "message_delta", { delta, usage });
  sendEvent(response, "message_stop", {});
  response.end();
  return true;
}

const texts = async (chat, kind) => (await chat.items(kind)).map(({ text }) => text);

test("after a refusal, the chat drops the retracted text and keeps the model that took over", async () => {
  let attempts = 0;
  fail = (model, response) => model.includes("fable") && replyAndStop(response, model, `Try ${++attempts}`, REFUSAL);
  const chat = await world.newChat({ model: "fable", prompt: "say refused" });
  const { model } = await chat.idle();
  expect(model).toBe(world.modelCalls("say refused").at(-1).model);
  // The agent keeps the first attempt in the conversation.
  expect((await texts(chat, "assistant")).slice(0, 2)).toEqual(["Try 1", ""]);

  await world.client.call("chat/sleep", { chat: chat.id });
  expect(await chat.turn("say woken")).toBe("woken");
  expect(attempts).toBe(2);
  expect((await world.client.call("chat/create", { like: chat.id })).model).toBe(model);
});

test("a refusal by every model fails the turn with its reason, and leaves no blank notice", async () => {
  fail = (model, response) => replyAndStop(response, model, "Refused", REFUSAL);
  const chat = await world.newChat({ prompt: "say never" });
  expect((await chat.settled()).failure.message).toContain("safeguards");
  expect(await texts(chat, "notice")).not.toContain("");
});

test("a response whose call can't be parsed goes from the chat", async () => {
  let attempts = 0;
  fail = (model, response) => !attempts++ && replyAndStop(response, model, "Dropped", { stop_reason: "tool_use" });
  const chat = await world.newChat({ prompt: "say whole" });
  await chat.idle();
  expect(await texts(chat, "assistant")).toEqual(["", expect.stringMatching(/./)]);
});

test("a turn says that it ran on the fallback model, and the next one tries the chat's own", async () => {
  fail = (model, response) => model.includes("opus") && (sendError(response, 404, `model: ${model}`) ?? true);
  const cwd = await world.repository();
  await writeFiles(cwd, { ".claude/settings.json": JSON.stringify({ fallbackModel: ["sonnet"] }) });
  const chat = await world.newChat({ cwd, trust: true, model: "opus", prompt: "say meanwhile" });
  expect(await chat.reply()).toBe("meanwhile");
  expect(await texts(chat, "notice")).toContainEqual(expect.stringMatching(/^Switched to Sonnet/));

  fail = () => false;
  await chat.turn("say again");
  expect(world.modelCalls("say again").at(-1).model).toContain("opus");
  expect((await chat.state()).model).toBe("opus");
});
