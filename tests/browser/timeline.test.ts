import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { Journal } from "../../src/journal/journal.ts";
import { becomes, button, card, composer, send, sharedBrowser, timeline } from "../support/browser.ts";
import type { TestChat } from "../support/chat.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const TURNS = 600;
const read = (id, parent = undefined) => ({
  id,
  parent,
  kind: "tool",
  category: "read",
  status: "done",
  text: `Read ${id}`,
});
const turn = (n) => [
  { id: `prompt-${n}`, kind: "user", text: `Question ${n}.` },
  ...["a", "b", "c"].map((name) => read(`${name}-${n}.ts`)),
  { id: `reply-${n}`, kind: "assistant", text: `Answer ${n}.${"\n\nMore.".repeat(n % 3)}` },
];
const RESETS_AT = new Date(2100, 0, 1, 15, 30).getTime();
let long: TestChat;
let limited: TestChat;

beforeAll(async () => {
  long = await world.newChat();
  limited = await world.newChat();
  await world.reins("stop");
  const journal = new Journal(world.paths.journal);
  const items = [
    { ...read("survey"), category: "subagent", text: "Survey the code" },
    { ...read("todo"), category: "todo", text: "Add to-do: hidden chore" },
    ...Array.from({ length: TURNS }, (_, n) => turn(n)).flat(),
    read("late.ts", "survey"),
  ];
  journal.append(
    long.id,
    journal.chat(long.id),
    items.map((item) => ({ ...item, at: Date.now() })),
  );
  // Claude Code reports limits only for a subscription.
  const before = journal.chat(limited.id);
  const state = { ...before.state, rateLimit: { status: "reached", resetsAt: RESETS_AT } };
  journal.commit(before, { state, items: [], queued: [], effects: [] }, Date.now());
  journal.close();
  await world.startHost();
});

/** Scrolls to an edge, and gives how far the rows then in sight have moved once the next page is in. */
function driftAt(page, edge) {
  return timeline(page).evaluate(async (scroller, edge) => {
    const frames = async (count) => {
      for (let n = 0; n < count; n++) await new Promise(requestAnimationFrame);
    };
    const isOffScreen = (row) => {
      const [box, screen] = [row, scroller].map((one) => one.getBoundingClientRect());
      const beyond = Math.max(box.top - screen.bottom, screen.top - box.bottom);
      return beyond > 400 && beyond < 800;
    };
    const release = globalThis.holdSends();
    scroller.dispatchEvent(new WheelEvent("wheel"));
    scroller.scrollTop = edge === "top" ? 300 : scroller.scrollHeight;
    await frames(5);
    // The rows behind the reader are drawn once the scrolling has ended, and then measured.
    while (![...scroller.querySelectorAll("[data-kind]")].some(isOffScreen)) await frames(1);
    await frames(10);
    const row = [...scroller.querySelectorAll("[data-kind=user]")].find(
      (one) => one.getBoundingClientRect().top > 100 && one.getBoundingClientRect().top < 700,
    );
    const [top, height] = [row.getBoundingClientRect().top, scroller.scrollHeight];
    release();
    while (scroller.scrollHeight < height + 1_000) await frames(1);
    await frames(10);
    return Math.abs(row.getBoundingClientRect().top - top);
  }, edge);
}

const withSendsHeld = (page) =>
  page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    globalThis.holdSends = () => {
      const held = [];
      WebSocket.prototype.send = function (data) {
        held.push(() => send.call(this, data));
      };
      return () => {
        WebSocket.prototype.send = send;
        for (const sendNow of held) sendNow();
      };
    };
  });

test("a long chat holds the reader's place, jumps straight to a folded match, pages on and returns", async () => {
  const page = await browser.paired(world, { chat: long, prepare: withSendsHeld });
  await button(page, "Survey the code continued, 1 step").click();
  await button(page, "Read late.ts").waitFor();
  expect(await driftAt(page, "top")).toBeLessThan(2);
  expect(await world.client.call("item/search", { text: "hidden chore" })).toEqual([]);

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("b-123.ts");
  await page.getByRole("group", { name: "In messages" }).getByRole("option").first().click();
  await page.waitForFunction(() => {
    const [match] = CSS.highlights.get("match") ?? [];
    const top = match?.getBoundingClientRect().top;
    return String(match) === "b-123.ts" && top > 0 && top < innerHeight;
  });
  await page.locator(".flash").waitFor({ state: "detached" });
  expect(await driftAt(page, "bottom")).toBeLessThan(2);
  await button(page, "Jump to latest").click();
  await timeline(page)
    .getByText(`Answer ${TURNS - 1}.`)
    .waitFor();
  await button(page, "Jump to latest").waitFor({ state: "detached" });
});

test("a usage limit shows when it resets, and goes at that time", async () => {
  const prepare = (page) => page.clock.install({ time: RESETS_AT - 3_600_000 });
  const page = await browser.paired(world, { chat: limited, prepare });
  const note = page.getByText(/^The usage limit is reached. It resets at 3:30\sPM.$/);
  await note.waitFor();
  await expect.poll(() => page.clock.fastForward(3_600_000).then(() => note.count())).toBe(0);
});

test("a turn shows its progress notes, its to-dos as they change, a command's colours, and code to copy", async () => {
  const steps = [
    "think Weigh it up ;; todo Paint ;; todo Dry ;; begin 1 ;; ask ;; finish 1 ;; begin 2 ;; say Painting",
    String.raw`run printf '\033[31m%s\033[0m plain' crimson`,
    "say Use:\n\n```js\nconst one = 1;\nconst two = 2;\n```",
  ];
  const chat = await world.newChat({ mode: "full", prompt: steps.join(" ;; ") });
  await chat.request();
  const page = await browser.paired(world, { chat });
  await page.locator("summary", { hasText: /^0 of 2 donePaint/ }).click();
  await timeline(page).getByText("Weigh it up", { exact: true }).waitFor();
  await chat.answer({ type: "choose", choices: [["Red"]] });
  const todo = (name, text) => page.getByRole("listitem").filter({ hasText: text }).getByLabel(name).waitFor();
  await todo("Done", "Paint");
  await todo("In progress", "Dry");
  // The page may trail the host, and would then copy half of the code.
  await button(page, "Fork from here").waitFor();

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.locator("figure", { hasText: "const two" }).getByRole("button", { name: "Copy" }).click();
  await button(page, "Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("const one = 1;\nconst two = 2;");

  const colourOf = (text) =>
    timeline(page)
      .getByText(text, { exact: true })
      .evaluate((span) => span.style.color);
  expect([await colourOf("crimson"), await colourOf("plain")]).toEqual(["var(--color-danger)", ""]);
});

test("keys answer only a card that was given the focus, and never one that has just appeared", async () => {
  const chat = await world.newChat();
  const page = await browser.paired(world, { chat });
  // Presses Allow in the very moment that each card appears.
  await page.evaluate(() => {
    const seen = new WeakSet();
    new MutationObserver(() => {
      const allow = [...document.querySelectorAll("button")].find((one) => one.textContent === "Allow");
      if (allow && !seen.has(allow)) allow.click();
      if (allow) seen.add(allow);
    }).observe(document.body, { childList: true, subtree: true });
  });
  await send(page, "run touch first ;; run touch second");
  await page.getByText("The agent needs permission.").waitFor();
  await button(page, "Allow").click({ trial: true });
  await composer(page).press("Control+Enter");
  await page.keyboard.press("Alt+r");
  expect(chat.file("first")).toBeUndefined();
  await page.keyboard.press("Control+Enter");
  await card(page).getByText("touch second").first().waitFor();
  await button(page, "Allow").click({ trial: true });
  await card(page).press("Control+Backspace");
  await becomes(chat, "idle");
  expect([chat.file("first"), chat.file("second")]).toEqual(["", undefined]);
});

test("on a phone: answers outlive a reload, a huge diff is coloured to its end, and a task stops", async () => {
  const code = Array.from({ length: 2_000 }, (_, n) => `const line${n} = ${n};`).join("\n");
  const chat = await world.newChat({
    prompt: `ask ;; write big.ts ${code} ;; spawn tail -f hello-world.js ;; say started`,
  });
  const page = await browser.paired(world, { chat, phone: true });
  await card(page).getByRole("textbox").fill("Teal");
  await page.reload();
  expect(await card(page).getByRole("textbox").inputValue()).toBe("Teal");
  await button(page, "Answer").tap();

  await card(page).getByText("+2,000").waitFor();
  expect(await card(page).locator("*").count()).toBeLessThan(4_000);
  const end = card(page).locator("span[style*=color]", { hasText: "line1999" });
  await expect
    .poll(async () => {
      await card(page)
        .locator(".scroll-hint")
        .evaluate((box) => box.scrollTo(0, box.scrollHeight));
      return end.count();
    })
    .toBe(1);
  await button(page, "Allow").tap();

  await chat.until((state) => state.tasks.length);
  await page
    .getByRole("list", { name: "Background tasks" })
    .getByRole("button", { name: /^Stop / })
    .tap();
  await chat.until((state) => !state.tasks.length);
  await page.getByRole("list", { name: "Background tasks" }).waitFor({ state: "detached" });
  await expect(world.client.call("task/stop", { chat: chat.id, task: "gone" })).rejects.toThrow("no such");
});

test("a long command shows its output as it runs, goes to the background, and says how it failed", async () => {
  const command = "seq 40; until [ -e go ]; do sleep 0.05; done; echo broken; exit 3";
  const chat = await world.newChat({
    mode: "full",
    prompt: `say Building it now. ;; run ${command} ;; say It runs on.`,
  });
  const page = await browser.paired(world, { chat });
  await timeline(page).getByText("38 39 40", { exact: true }).waitFor();
  await timeline(page)
    .getByRole("button", { name: /^Run seq 40/ })
    .click();
  await timeline(page).getByRole("log", { name: "Output so far" }).getByText("40").waitFor();
  await button(page, "Run in background").click();
  await timeline(page).getByText("It runs on.", { exact: true }).waitFor();
  const tasks = page.getByRole("list", { name: "Background tasks" });
  await tasks.getByRole("button", { name: /^Output of/ }).click();
  await tasks.getByRole("log").getByText("40").waitFor();

  writeFileSync(join(chat.cwd, "go"), "");
  await timeline(page).getByText("Failed, exit code 3").waitFor();
  await timeline(page)
    .getByText(/40\s+broken$/)
    .waitFor();
  await timeline(page).getByText("The agent went on because a background command failed").waitFor();
});
