import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { button, composer, sharedBrowser, timeline } from "../support/browser.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const fenced = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;
const isOnScreen = (locator) =>
  locator.evaluate((one) => one.getBoundingClientRect().top > 0 && one.getBoundingClientRect().bottom < innerHeight);

test("a reply draws diagrams and maths as data, is copied whole, and opens files for a role that may", async () => {
  const chat = await world.newChat();
  const { cwd } = await chat.until(() => true);
  mkdirSync(join(cwd, "src"));
  writeFileSync(join(cwd, "src/cart.js"), Array.from({ length: 900 }, (_, n) => `const line${n + 1} = 0;`).join("\n"));
  const reply = [
    "See `src/cart.js:700`, cart.js:2, [the folder](./src) and [a secret](../secret). It costs $5 and $10, or $n^2$.",
    fenced("mermaid", `graph TD;\nA-->B["<img src='${world.model.url}/p.png'> Paid"];`),
    fenced("mermaid", "graph TD\nA --> [["),
    String.raw`Neither $\href{https://example.com}{x}$ nor $\frac{1$ is drawn.`,
  ].join("\n\n");
  await chat.turn(`say ${reply}`);
  const page = await browser.paired(world, { chat });
  const row = page.locator("[data-kind=assistant]");
  await row.getByText("This diagram could not be drawn.").waitFor();
  const picture = await row.getByRole("img", { name: /^Diagram/ }).evaluate((img) => img.decode().then(() => img.src));
  expect(decodeURIComponent(picture)).toContain("Paid");
  await row.locator("math msup").waitFor();
  expect(await row.locator("math").count()).toBe(1);
  expect(await row.innerText()).toMatch(/\$5 and \$10.*A --> \[\[.*\$\\frac\{1\$/s);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await row.getByRole("button", { name: "Copy message" }).click();
  await button(page, "Copied").waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(reply);
  expect(await timeline(page).locator("time").count()).toBe(2);

  expect(await row.getByRole("link").allInnerTexts()).toEqual(["src/cart.js:700", "cart.js:2", "the folder"]);
  for (const [name, line] of [
    ["src/cart.js:700", "line700 ="],
    ["cart.js:2", "line2 ="],
  ]) {
    await row.getByRole("link", { name, exact: true }).click();
    await expect.poll(() => isOnScreen(page.locator("[aria-current=location]", { hasText: line }))).toBe(true);
    await button(page, "Close").click();
  }

  const watcher = await browser.blank();
  const link = new URL((await world.client.call("host/pair", { role: "watch" })).link);
  link.pathname = `/chat/${chat.id}`;
  await watcher.goto(link.href);
  await watcher.locator("[data-kind=assistant]").getByText("src/cart.js:700").waitFor();
  expect(await timeline(watcher).getByRole("link").count()).toBe(0);
});

test("a search lands on a match deep in a long reply and stays there, and J and K go on working", async () => {
  const part = (n) => `## Part ${n}\n\n${"- a\n".repeat(12)}\n${"Some words to fill a line. ".repeat(20)}\n\n`;
  const parts = (from) => Array.from({ length: 60 }, (_, n) => part(from + n)).join("");
  const long = await world.newChat();
  await long.turn(`say ${parts(0)}${fenced("js", "basket.total(1)")}\n\n${parts(60)}`);
  await world.newChat();
  const page = await browser.paired(world, { chat: await world.newChat() });

  await composer(page).blur();
  const visited = [page.url()];
  for (const key of "jjkk") {
    await page.keyboard.press(key);
    await page.waitForURL((url) => url.href !== visited.at(-1));
    await composer(page).waitFor();
    visited.push(page.url());
  }
  expect(visited).toEqual(visited.toReversed());

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("basket.total");
  await page.getByRole("group", { name: "In messages" }).getByRole("option").first().click();
  const landed = () =>
    page.waitForFunction(() => {
      const [match] = CSS.highlights.get("match") ?? [];
      const top = match?.getBoundingClientRect().top;
      const isColoured = match?.startContainer.parentElement.matches("code span[style]");
      return isColoured && String(match) === "basket.total" && top > 100 && top < innerHeight - 200;
    });
  await landed();
  // Something above the match is drawn late, as a diagram is.
  await page
    .getByRole("heading", { name: "Part 0", exact: true })
    .evaluate((heading) => heading.style.setProperty("height", "3000px"));
  await landed();

  await page.mouse.move(800, 400);
  await page.mouse.wheel(0, 2_000);
  await page.waitForFunction(() => [...CSS.highlights.get("match")][0].getBoundingClientRect().top < 0);
});
