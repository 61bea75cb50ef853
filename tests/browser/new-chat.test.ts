import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { button, pick, send, sharedBrowser } from "../support/browser.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const git = (cwd, ...args) => String(execFileSync("git", args, { cwd, env: world.env, stdio: "pipe" })).trim();

test("New chat starts from a base, on a branch or in a worktree, and offers all but the mode again", async () => {
  const origin = await world.repository();
  const cwd = `${origin}-clone`;
  git(origin, "branch", "-M", "main");
  git(origin, "branch", "feature");
  git(world.root, "clone", origin, cwd);
  git(origin, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "Newer");
  git(cwd, "fetch");
  await world.newChat({ cwd });
  const page = await browser.paired(world);
  const tick = page.getByRole("checkbox", { name: "Work in a new worktree" });
  async function start(prompt) {
    await send(page, prompt);
    await page.waitForURL(/\/chat\//);
    const chat = await world.client.call("chat/get", { chat: page.url().split("/").at(-1) });
    await page.goBack();
    return chat;
  }

  await tick.check();
  await page.getByText("main is 1 commit behind origin/main.").waitFor();
  await button(page, "Start from origin/main").click();
  await pick(page, "Model", "Haiku");
  await pick(page, "Mode", "Plan");
  const first = await start("say fix the login");
  expect(first.worktree.branch).toBe("reins/say-fix-login");
  expect(git(first.cwd, "log", "-1", "--format=%s")).toBe("Newer");

  for (const name of ["Base: origin/main", "Model: Haiku", "Mode: Ask for approval"])
    await button(page, name).waitFor();
  await pick(page, "Branch", "origin/feature");
  expect(await start("say two")).toMatchObject({ worktree: { branch: "feature" }, model: "haiku", mode: "ask" });

  await button(page, "Base: origin/main").waitFor();
  await tick.uncheck();
  await pick(page, "Workspace", "reins/say-fix-login");
  await button(page, "Workspace: reins/say-fix-login").waitFor();
  expect((await start("say three")).cwd).toBe(first.cwd);
});
