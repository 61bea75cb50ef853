import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { button, chooseInMenu, sharedBrowser } from "../support/browser.ts";
import { checkout, IDENTITY } from "../support/checkout.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld({ env: IDENTITY });
const browser = sharedBrowser();

test("a commit takes what Review showed or nothing, and deleting the chat says that its worktree stays", async () => {
  const numbers = Array.from({ length: 30 }, (_, at) => `${at + 1}\n`).join("");
  const cwd = await world.repository({ list: numbers, mixed: "one\n" });
  await world.client.call("folder/trust", { path: cwd });
  const chat = await world.newChat({ cwd, worktree: true, mode: "full" });
  const { sh } = checkout(chat.cwd);
  sh("sed -i 2s/2/staged/ list; git add list; sed -i 29s/29/debug/ list; echo mine > mixed");
  await chat.turn("run sed -i 15s/15/agent/ list; sed -i s/$/!/ mixed; echo new > made");
  const refused = await world.reins("commit", chat.id, "-m", "All");
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining("\nmixed: Its lines can't be told")]);

  const page = await browser.paired(world, { chat });
  await button(page, "Changes").click();
  await button(page, "Turns").click();
  await button(page, "Commit…").click();
  await page.getByRole("textbox", { name: "Commit message" }).fill("Change line 15");
  expect(await page.getByRole("checkbox", { name: /^mixed/ }).isDisabled()).toBe(true);
  sh("git commit -q --allow-empty --only -m Meanwhile");
  await button(page, "Commit 2 files").click();
  await page.getByRole("alert").getByText("changed since the preview").waitFor();

  const hook = checkout(cwd);
  hook.sh("printf 'echo first; echo second; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
  await button(page, "Commit 2 files").click();
  await expect.poll(() => page.getByRole("alert").innerText()).toContain("first\nsecond");
  hook.sh("rm .git/hooks/pre-commit");
  await button(page, "Commit 2 files").click();
  await page.getByRole("region", { name: "list", exact: true }).getByText("Committed").waitFor();
  expect(sh("git show --numstat --format=%s")).toBe("Change line 15\n\n1\t1\tlist\n1\t0\tmade\n");
  expect(sh("git status --short")).toBe("MM list\n M mixed\n");
  await button(page, "Commit…").click();
  expect(await page.getByRole("checkbox", { name: /^(list|made)/ }).count()).toBe(0);
  await button(page, "Cancel").click();
  await button(page, "Close").click();

  await chooseInMenu(page, "Delete…");
  await page.getByText("Its worktree is kept, because it has uncommitted changes in 2 files").waitFor();
  await button(page, "Delete").click();
  await page.waitForURL((url) => url.pathname === "/");
  expect(existsSync(chat.cwd)).toBe(true);
});
