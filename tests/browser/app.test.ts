import { expect, test } from "vitest";
import { button, composer, faultyNetwork, sharedBrowser, timeline } from "../support/browser.ts";
import { until } from "../support/until.ts";
import { ownWorld, sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

test("a link pairs one browser for good, and the others are told how to pair", async () => {
  const { link } = await world.client.call("host/pair", {});
  const page = await browser.blank();
  const network = faultyNetwork();
  await network.prepare(page);
  await page.goto(world.host.url);
  await page.getByText("reins pair").waitFor();
  network.toHost = false;
  await page.goto(link);
  await page.getByText("Not connected").waitFor();
  network.mend();
  await composer(page).waitFor();
  await page.reload();
  await composer(page).waitFor();

  const other = await browser.blank();
  await other.goto(link);
  await other.getByText("already used").waitFor();
  expect(other.url()).not.toContain("#");
});

test("the first load, with a chat's Markdown drawn, is precompressed and at most 200 kB", async ({ annotate }) => {
  const chat = await world.newChat();
  await chat.turn("say **Bold**\n\n| Size |\n| - |\n| ~~large~~ |");
  const page = await browser.paired(world, { chat });
  await timeline(page).locator("td del").waitFor();
  await page.waitForLoadState("networkidle");
  const files = await page.evaluate(() => performance.getEntries().map((entry) => entry.toJSON()));
  const bundles = files.filter(({ name, decodedBodySize }) => name.includes("/assets/") && decodedBodySize > 1_000);
  for (const file of bundles) expect(file.encodedBodySize).toBeLessThan(file.decodedBodySize);
  const total = files.reduce((sum, file) => sum + (file.encodedBodySize ?? 0), 0);
  await annotate(`${total} bytes`);
  expect(total).toBeGreaterThan(50_000);
  expect(total).toBeLessThanOrEqual(200_000);
});

test("an agent's words are never HTML, load no image and link only to the web", async () => {
  const words = `<b id="raw">bold</b> ![pixel](${world.model.url}/p.png) [bad](javascript:void(0)) [good](${world.model.url})`;
  const chat = await world.newChat({ prompt: `say ${words}\n\n\`\`\`js\nconst one = 1;\n\`\`\`` });
  const page = await browser.paired(world, { chat });
  const reply = page.locator("[data-kind=assistant]");
  await reply.locator("code span[style]", { hasText: "const" }).waitFor();
  expect(await reply.textContent()).toContain('<b id="raw">bold</b>');
  expect(await reply.locator("b, img").count()).toBe(0);
  expect(await reply.getByRole("link").allTextContents()).toEqual(["good"]);
});

test("a long timeline opens at its end, draws only part, and pages back to its start", async () => {
  const steps = Array.from({ length: 60 }, (_, index) => `say line ${index} ;; read hello-world.js`);
  const chat = await world.newChat({ prompt: `${steps.join(" ;; ")} ;; say the end` });
  await chat.idle();
  const page = await browser.paired(world, { chat });
  const last = timeline(page).getByText("the end", { exact: true });
  await last.waitFor();
  await expect.poll(() => page.locator("[data-kind]").count()).toBeLessThan(100);
  await timeline(page).hover();
  await expect
    .poll(() => page.mouse.wheel(0, -1500).then(() => timeline(page).getByText("line 0", { exact: true }).count()))
    .toBe(1);
  await button(page, "Jump to latest").click();
  await last.waitFor();
});

test("a clipped tool call is read whole on demand", async () => {
  const chat = await world.newChat({
    mode: "edits",
    prompt: `write big.txt ${`${"x".repeat(99)}\n`.repeat(400)}last line`,
  });
  await chat.idle();
  const page = await browser.paired(world, { chat });
  const row = page.locator("[data-kind=tool]");
  await button(page, "Show all").waitFor();
  expect(await row.textContent()).not.toContain("last line");
  await button(page, "Show all").click();
  await row.getByText("last line").waitFor();
});

test("an empty chat says so, and keys typed while the palette loads run no command", async () => {
  const chat = await world.newChat();
  const page = await browser.paired(world, { chat });
  await page.getByText("No messages yet").waitFor();
  const held = [];
  await page.route("**/assets/palette-*.js", (route) => void held.push(route));
  await timeline(page).press("Control+k");
  const route = await until(() => held[0]);
  await page.keyboard.type("n");
  await route.continue();
  await page.getByRole("combobox").waitFor();
  expect(page.url()).toContain(chat.id);
});

test("with no credentials, the app says so and points to the demo", async () => {
  const page = await browser.paired(await ownWorld({ env: { ANTHROPIC_API_KEY: undefined } }));
  await button(page, "Check again").waitFor();
  expect(await page.getByRole("status").textContent()).toMatch(/ANTHROPIC_API_KEY.*reins demo/s);
});

test("the timeline follows a growing reply on a phone, until the reader scrolls up", async () => {
  const chat = await world.newChat({
    prompt: "stream 200 ;; read hello-world.js ;; stream 200 ;; run touch x ;; stream 3000 20",
  });
  await chat.request();
  const page = await browser.paired(world, { chat, phone: true });
  const position = () =>
    timeline(page).evaluate((box) => ({
      top: box.scrollTop,
      below: box.scrollHeight - box.clientHeight - box.scrollTop,
    }));
  await button(page, "Allow").click({ trial: true });
  // A note below the timeline goes, which scrolls it back, and a row comes in the same frame.
  const belowAfterShift = await timeline(page).evaluate(async (box) => {
    const frames = async (count) => {
      while (count--) await new Promise(requestAnimationFrame);
    };
    box.style.marginBottom = "80px";
    await frames(30);
    await new Promise((resolve) => setTimeout(resolve));
    box.style.marginBottom = "";
    void box.scrollTop;
    box.firstElementChild.style.paddingBottom = "80px";
    await frames(5);
    return box.scrollHeight - box.clientHeight - box.scrollTop;
  });
  expect(belowAfterShift).toBeLessThan(2);

  await button(page, "Allow").tap();
  await timeline(page).getByText("[250@").waitFor();
  await expect.poll(async () => (await position()).below).toBeLessThan(2);

  // Rows take the pointer even while the timeline scrolls.
  expect(
    await page
      .locator("[data-kind]")
      .last()
      .evaluate((row) => getComputedStyle(row).pointerEvents),
  ).toBe("auto");

  await timeline(page).hover();
  await expect.poll(() => page.mouse.wheel(0, -300).then(() => button(page, "Jump to latest").count())).toBe(1);
  await expect.poll(async () => (await position()).below).toBeGreaterThan(900);
});
