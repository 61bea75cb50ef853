import { existsSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { button, chooseInMenu, composer, send, sharedBrowser } from "../support/browser.ts";
import { TestChat } from "../support/chat.ts";
import { checkout, IDENTITY } from "../support/checkout.ts";
import { HELLO_WORLD, sharedWorld } from "../support/world.ts";

const world = sharedWorld({ env: IDENTITY });
const browser = sharedBrowser();

const region = (page, name) => page.getByRole("region", { name, exact: true });

test("on a phone: undo with a pick, redo, comment on a line, and rewind with its files", async () => {
  const chat = await world.newChat({ prompt: "run sed -i s/world/there/ hello-world.js ;; write src/new.js // New" });
  await chat.allow();
  await chat.request();
  checkout(chat.cwd).write("notes.txt", "mine\n");
  checkout(chat.cwd).write("todo.txt", "later\n");
  await chat.allow();
  await chat.idle();
  const page = await browser.paired(world, { chat, phone: true });
  await button(page, "Changed files").tap();
  await region(page, "notes.txt").getByText("outside this chat's tool calls").waitFor();

  await button(page, "Undo turn…").tap();
  await button(page, "Undo 2 files").waitFor();
  await button(page, "Include 2 files").tap();
  await button(page, "Undo 4 files").waitFor();
  await button(page, "Leave 2 files").tap();
  await button(page, "Undo 2 files").waitFor();
  await page.getByRole("checkbox", { name: "src/new.js" }).uncheck();
  await button(page, "Undo 1 file").waitFor();
  await page.getByRole("checkbox", { name: "src/new.js" }).check();
  await page.getByRole("checkbox", { name: "notes.txt" }).check();
  await button(page, "Undo 3 files").tap();
  await page.getByText("Undid the changes to 3 files. Left alone: 1 file not included.").waitFor();
  await page.getByText("Changes partly undone").waitFor({ state: "attached" });
  expect([chat.file("hello-world.js"), chat.file("notes.txt")]).toEqual([HELLO_WORLD, undefined]);
  await button(page, "Redo…").tap();
  await button(page, "Redo 3 files").tap();
  await page.getByText("Redid the changes to 3 files.", { exact: true }).waitFor();
  await button(page, "Redo…").waitFor({ state: "detached" });

  await region(page, "hello-world.js").getByText("Hello, there!").tap();
  await page.getByRole("textbox", { name: "Comment" }).fill("Too casual");
  // The comment names its line as it is when it is sent.
  const [path, commented] = [`${chat.cwd}/hello-world.js`, chat.file("hello-world.js")];
  writeFileSync(path, `// A new first line.\n${commented}`);
  await button(page, "Send 1 comment").tap();
  await expect.poll(() => world.modelCalls("Too casual").length).toBeGreaterThan(0);
  await chat.idle();
  expect((await chat.items("user"))[1].text).toContain(
    'hello-world.js, line 2:\n> console.log("Hello, there!");\n\nToo casual',
  );
  writeFileSync(path, commented);

  await button(page, "Rewind").first().tap();
  await page.getByRole("checkbox", { name: "Also undo their file changes" }).check();
  await page.getByRole("checkbox", { name: "notes.txt" }).waitFor();
  await button(page.getByRole("dialog"), "Rewind").tap();
  await expect.poll(() => composer(page).inputValue()).toContain("sed -i");
  expect(checkout(chat.cwd).sh("git status --short")).toBe("?? notes.txt\n?? todo.txt\n");
});

test("at a desk: start in a worktree, read a split diff and a file, commit, and archive", async () => {
  const cwd = await world.repository({ ".gitignore": ".env\n", "docs/old.md": "# Title\n" });
  const lost = await world.newChat({ cwd, worktree: true });
  rmSync(lost.cwd, { recursive: true });
  const page = await browser.paired(world);
  await page.getByRole("checkbox", { name: "Work in a new worktree and branch" }).check();
  await send(
    page,
    "run sed -i s/world/there/ hello-world.js; mv docs/old.md docs/new.md; echo key > .env; head -c9 /dev/zero > logo.bin",
  );
  await page.waitForURL(/\/chat\//);
  const chat = new TestChat(world, await world.client.call("chat/get", { chat: page.url().split("/").at(-1) }));
  await chat.allow();
  await chat.idle();

  await button(page, "Changes").click();
  await button(page, "Split").click();
  await region(page, "docs/new.md").getByText("Renamed").waitFor();
  await region(page, "logo.bin").getByText("A binary file.").waitFor();
  const top = async (text) => (await region(page, "hello-world.js").getByText(text).boundingBox())?.y;
  await expect.poll(async () => (await top("Hello, world!")) - (await top("Hello, there!"))).toBe(0);
  await button(page, "Commit…").click();
  const message = page.getByRole("textbox", { name: "Commit message" });
  // The draft is there from the first, and so can't arrive while the person types.
  expect(await message.inputValue()).toMatch(/^Run sed/);
  await message.fill("Greet differently");
  checkout(cwd).sh("echo true > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit");
  await button(page, "Commit 3 files").click();
  await button(page, "Trust and commit").click();
  await page.getByText(/^Committed \w+ on reins\/[\w-]+\.$/).waitFor();
  await button(page, "Files").click();
  await button(page, "docs").click();
  await button(page, "new.md").click();
  await region(page, "docs/new.md").getByText("Title").waitFor();
  await button(page, "Close").click();

  await chooseInMenu(page, "Archive");
  await page.getByRole("dialog").getByText(".env").waitFor();
  await page.getByRole("checkbox", { name: /^Delete them/ }).check();
  await button(page, "Archive").click();
  await expect.poll(() => existsSync(chat.cwd)).toBe(false);
  expect(checkout(cwd).sh("git log --all --format=%s")).toContain("Greet differently");

  await page.goto(new URL(`/chat/${lost.id}`, page.url()).href);
  await page.getByText("removed outside Reins").waitFor();
  await button(page, "Archive").click();
  await lost.until(({ archived }) => archived);
});
