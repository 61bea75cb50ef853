import { expect, test } from "vitest";
import { EXPIRED_TOKEN, SUBSCRIBER_TOKEN } from "../../../src/demo/model/subscription.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { ownWorld } from "../../support/world.ts";

test("a subscriber is told how to sign in again, and sees usage windows for as long as they have no key", async () => {
  const world = await ownWorld({ host: false, env: { ANTHROPIC_API_KEY: undefined } });
  const logIn = (accessToken) => {
    const claudeAiOauth = { accessToken, scopes: ["user:inference"], subscriptionType: "max" };
    return writeFiles(world.env.CLAUDE_CONFIG_DIR, { ".credentials.json": JSON.stringify({ claudeAiOauth }) });
  };
  await logIn(EXPIRED_TOKEN);
  await world.startHost(world.offline);
  const chat = await world.newChat({ prompt: "say hello" });
  const { failure } = await chat.until((state) => state.failure);
  expect(failure).toMatchObject({ cause: "credentials", message: expect.stringContaining("/login") });
  expect(failure.message).not.toMatch(/key/i);

  await logIn(SUBSCRIBER_TOKEN);
  await world.client.call("chat/retry", { chat: chat.id });
  await chat.idle();
  expect((await world.reins("show", chat.id)).stdout).toMatch(/5-hour limit: 42% used, resets .* Weekly limit: 17%/);
  world.model.subscription["5h"] = 0.5;
  await chat.turn("say again");
  expect((await chat.state()).subscription.windows).toMatchObject([{ used: 0.5 }, { used: 0.17 }]);

  await world.stopAndStartHost({ ...world.offline, ANTHROPIC_API_KEY: "sk-ant-dummy" });
  await chat.turn("say paid");
  expect((await chat.state()).subscription).toBeUndefined();
});

test("doctor fails for a cloud provider that has no credentials", async () => {
  const world = await ownWorld({ host: false });
  const env = {
    ...world.offline,
    CLAUDE_CODE_USE_BEDROCK: "1",
    ANTHROPIC_BEDROCK_BASE_URL: world.model.url,
    AWS_ENDPOINT_URL: world.model.url,
  };
  const { code, stdout } = await world.reinsWith({ env }, "doctor");
  expect(stdout).toMatch(/✗ Claude Code credentials.*Amazon Bedrock.*AWS_PROFILE/);
  expect(code).toBe(1);
});
