import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { button, pick, send, sharedBrowser } from "../support/browser.ts";
import { TestChat } from "../support/chat.ts";
import { until } from "../support/until.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const region = (page, name) => page.getByRole("region", { name, exact: true });

test("attempts start from the form and are compared, and the kept one gets a second opinion", async () => {
  await world.newChat();
  const page = await browser.paired(world);
  await page.getByRole("checkbox", { name: "Work in a new worktree and branch" }).check();
  await button(page, "More options").click();
  await button(page, "Compare with another attempt").click();
  await pick(page, "Mode", "Accept edits");
  await send(page, "write a.js const answer = 41 ;; say Added the answer, and the tests pass.");
  for (const name of ["Attempt 1", "Attempt 2"]) await region(page, name).getByText("const answer = 41").waitFor();
  const [kept, other] = (await world.client.call("chat/list", {}))
    .filter(({ race }) => race)
    .sort((a, b) => a.attempt.number - b.attempt.number)
    .map((chat) => new TestChat(world, chat));
  await Promise.all([kept.idle(), other.idle()]);
  await page.getByRole("link", { name: "Home" }).click();
  const home = page.getByRole("main");
  await home.getByRole("link", { name: /^Attempt 2 / }).waitFor();
  await home.getByRole("link", { name: /Compare$/ }).click();
  await page.setViewportSize({ width: 390, height: 844 });
  await page.getByRole("button", { name: /^2\. / }).click();
  await page.getByRole("button", { name: /^2\. /, pressed: true }).waitFor();
  await button(region(page, "Attempt 1"), "Keep…").click();
  await page.getByRole("dialog").getByText("a.js").waitFor();
  await button(page, "Discard the rest").click();
  await page.waitForURL(`**/chat/${kept.id}`);
  expect([kept, other].map(({ cwd }) => existsSync(cwd))).toEqual([true, false]);

  await page.setViewportSize({ width: 1440, height: 900 });
  await button(page, "Changes").click();
  await button(page, "Second opinion…").click();
  await button(page, "Ask").click();
  const opinion = page.getByRole("complementary", { name: "Second opinion" });
  await opinion.getByText("Its reply is not a list of findings").waitFor();
  await opinion.getByText("echo: Review the work").waitFor();

  const reviewer = (await world.client.call("chat/list", {})).find(({ reviews }) => reviews);
  const findings = [
    { path: "a.js", line: 7, code: "const answer = 41", comment: "Off by one." },
    { path: "a.js", line: 90, code: "nowhere()", comment: "Past the end." },
    { path: "hello-world.js", line: 1, comment: "This never uses the answer." },
    { comment: "A matter of taste." },
  ];
  await new TestChat(world, reviewer).turn(`say ${JSON.stringify(findings)}`);
  await region(page, "a.js").getByText("Off by one.").waitFor();
  await region(page, "a.js").getByText("Past the end.").waitFor();
  const outside = page.getByRole("complementary", { name: "Comments outside the diff" });
  await outside.getByText("This never uses the answer.").waitFor();
  await button(outside, "Drop").last().click();
  await page.reload();
  await button(page, "Changes").click();
  await opinion.getByText("4 findings").waitFor();
  await button(page, "Send 3 comments").click();
  const [, { text }] = await until(
    () => kept.items("user"),
    (items) => items.length === 2,
  );
  expect(text).toMatch(/a\.js, line 1\n> const answer = 41\n\nOff by one\..*line 90.*never uses/s);
  expect(text).not.toContain("taste");
  await opinion.waitFor({ state: "detached" });
});
