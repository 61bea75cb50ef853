import { join } from "node:path";
import { expect, test } from "vitest";
import { SUBSCRIBER_TOKEN } from "../../src/demo/model/subscription.ts";
import { becomes, button, card, send, sharedBrowser, timeline } from "../support/browser.ts";
import { ownWorld } from "../support/world.ts";

const browser = sharedBrowser();

const forms = { command: process.execPath, args: [join(import.meta.dirname, "../support/form-server.mjs")] };

test("a subscriber sees usage and no dollars, answers with previews and defaults, and resumes a paused queue", async () => {
  const world = await ownWorld({ host: false, env: { ANTHROPIC_API_KEY: undefined } });
  await world.startHost({ ...world.offline, CLAUDE_CODE_OAUTH_TOKEN: SUBSCRIBER_TOKEN });
  const cwd = await world.repository({
    ".mcp.json": JSON.stringify({ mcpServers: { forms } }),
    ".claude/settings.json": '{"enableAllProjectMcpServers":true}',
  });
  await world.reins("trust", cwd);
  const options = [
    {
      label: "Sidebar",
      description: "Always in sight",
      preview: "+-----+----------+\n| nav | <b>a</b> |\n+-----+----------+",
    },
    { label: "Tabs", description: "More room", preview: `[ Cart ] [ Orders ] ${"-".repeat(60)}` },
  ];
  const questions = [{ question: "Which layout?", header: "Layout", multiSelect: false, options }];
  const chat = await world.newChat({
    cwd,
    mode: "full",
    prompt: `tool AskUserQuestion ${JSON.stringify({ questions })}`,
  });
  const page = await browser.paired(world, { chat });
  await card(page).getByText("| nav | <b>a</b> |").click();
  const asking = world.modelCalls("Which layout?")[0].tools.find(({ name }) => name === "AskUserQuestion");
  expect(asking.description).toMatch(/preview/i);
  await button(page, "Answer").click();
  await becomes(chat, "idle");
  expect(await chat.reply()).toContain("Sidebar");

  await button(page, "5-hour limit: 42% used").click();
  await page.getByRole("dialog", { name: "Usage limits" }).getByText("17% used").waitFor();
  await button(page, "Close").click();
  expect(await page.getByTitle("Cost of this chat").count()).toBe(0);

  const properties = { size: { type: "integer", default: 3 }, gift: { type: "boolean", default: true } };
  await send(
    page,
    `tool mcp__forms__fill ${JSON.stringify({ message: "How big?", requestedSchema: { type: "object", properties } })}`,
  );
  await card(page).getByRole("heading", { name: "forms asks: How big?" }).waitFor();
  await button(page, "Answer").click();
  await becomes(chat, "idle");
  expect(await chat.reply()).toContain('{"size":3,"gift":true}');

  const url = "https://shop.example/sign-in?state=1";
  await send(
    page,
    `tool mcp__forms__fill ${JSON.stringify({ mode: "url", message: "Sign in", url, elicitationId: "1" })} ;; hang`,
  );
  expect(await card(page).getByRole("link", { name: "Open shop.example" }).getAttribute("href")).toBe(url);
  await world.client.call("chat/send", { chat: chat.id, prompt: "say queued" });
  // The queue moves the card as it appears, and a click at that moment is ignored.
  await page.getByRole("list", { name: "Queue" }).getByText("say queued").waitFor();
  await button(page, "Allow").click();
  await button(page, "Stop").click();
  await becomes(chat, "idle");
  await page.getByRole("list", { name: "Queue" }).getByText("Paused").waitFor();
  expect((await world.reins("wait", chat.id)).stdout).toContain("1 queued (paused)");
  await button(page, "Resume queue").click();
  await timeline(page).getByText("queued", { exact: true }).waitFor();
});
