import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { button, composer, pick, sharedBrowser, timeline } from "../support/browser.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

test("a message is sent later, a wake-up is cancelled, and a schedule is added, run and paused", async () => {
  const wakeUp = { delaySeconds: 1200, reason: "Waiting for the deploy", prompt: "say woken", noop: false };
  const chat = await world.newChat({
    title: "Ship it",
    prompt: `tool ScheduleWakeup ${JSON.stringify(wakeUp)} ;; say Started.`,
  });
  await chat.idle();
  const page = await browser.paired(world, { chat });
  await composer(page).fill("say good morning");
  await button(page, "Send later").click();
  await button(page, "In 2 hours").click();
  await button(page.getByRole("dialog"), "Send later").click();
  const later = page.getByRole("list", { name: "Later" });
  await later.getByText("say good morning").waitFor();
  await expect.poll(() => composer(page).inputValue()).toBe("");
  await button(later, "Send now").click();
  await timeline(page).getByText("good morning", { exact: true }).waitFor();

  await page.getByRole("link", { name: "Schedules" }).click();
  await button(page, "New schedule").click();
  await page.getByRole("textbox", { name: "Task" }).fill("say updated");
  await button(page, "Custom").click();
  await page.getByRole("textbox", { name: "Cron expression" }).fill("often");
  await page.getByText('"often" is not a cron expression.').waitFor();
  await button(page, "Weekly").click();
  await pick(page, "Mode", "Accept edits");
  await button(page, "Add schedule").click();
  await button(page, "Pause").click();
  await page.getByText("Paused", { exact: true }).waitFor();
  await button(page, "Run now").click();
  await page.getByRole("list", { name: "Past runs" }).getByRole("link", { name: "Done" }).waitFor();
  const [schedule] = await world.client.call("schedule/list", {});
  expect(schedule).toMatchObject({ cron: "0 9 * * 1", mode: "edits", cwd: chat.cwd, worktree: true, paused: true });

  renameSync(chat.cwd, `${chat.cwd}-away`);
  await button(page, "Run now").click();
  await page.getByText("Could not start.").waitFor();
  renameSync(`${chat.cwd}-away`, chat.cwd);
  await page.goto(new URL("/", page.url()).href);
  await page.getByRole("heading", { name: "1 schedule could not start" }).waitFor();
  const row = page.getByRole("main").getByRole("link", { name: /^Ship it.*Wakes.*Waiting for the deploy/ });
  await row.focus();
  expect(await page.getByRole("region", { name: "Coming up" }).count()).toBe(0);
  await page.keyboard.press("e");
  await page.getByText("Later messages and wake-ups are cancelled.").waitFor();
  await button(page, "Cancel").click();
  await row.click();
  await button(page, "Cancel wake-up").click();
  await chat.until(({ later }) => !later);
});
