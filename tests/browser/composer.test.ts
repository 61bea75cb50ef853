import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { hasPrograms } from "../../scripts/programs.mjs";
import { SLICE_BYTES } from "../../src/protocol/stream.ts";
import { boxesOf, button, composer, overlap, pick, send, sharedBrowser, timeline } from "../support/browser.ts";
import { imagesSent, noisePng } from "../support/images.ts";
import { sharedWorld } from "../support/world.ts";

const world = sharedWorld();
const browser = sharedBrowser();

const choose = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);
const queue = (page) => page.getByRole("list", { name: "Queue" }).getByRole("listitem");
const isFocused = (page) => composer(page).evaluate((field) => field === document.activeElement);

/** Pastes or drops a file of that many bytes. */
function hand(page, how: "paste" | "drop", name: string, size = 5) {
  return composer(page).evaluate(
    (field, { how, name, size }) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(size)], name));
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      field.dispatchEvent(how === "paste" ? new ClipboardEvent(how, init) : new DragEvent(how, init));
    },
    { how, name, size },
  );
}

test("on a desk: a first chat with commands, mentions and attachments, then the keys", async () => {
  const cwd = await world.repository({
    ".gitignore": "dist\n",
    "dist/limits.js": "",
    "src/rate limits.ts": "LIMIT_42",
  });
  const page = await browser.paired(world);
  await page.getByRole("textbox", { name: "Folder" }).fill(cwd);
  // The commands are listed anew once the folder is known.
  await page.getByRole("checkbox", { name: "Work in a new worktree and branch" }).waitFor();
  await composer(page).fill("/compa");
  await page.getByRole("option", { name: /^\/compact/ }).click();
  expect(await composer(page).inputValue()).toBe("/compact ");

  await composer(page).fill("say hello @lmts");
  await expect.poll(() => page.getByRole("option").allTextContents()).toEqual(["rate limits.tssrc/"]);
  await page.keyboard.press("Enter");
  const text = 'say hello @"src/rate limits.ts" ';
  await hand(page, "drop", "huge.zip", 21 * 2 ** 20);
  await page.getByText("huge.zip is over the limit of 20 MB").waitFor();
  // The second piece of the next file is not read until the test says so.
  await page.evaluate(() => {
    const { arrayBuffer } = Blob.prototype;
    const released = new Promise((resolve) => (window.release = resolve));
    let pieces = 0;
    Blob.prototype.arrayBuffer = async function () {
      if (++pieces > 1) await released;
      return arrayBuffer.call(this);
    };
  });
  await hand(page, "paste", "pasted.txt", 2 * SLICE_BYTES);
  await page.getByText("Uploading 50%").waitFor();
  expect(await button(page, "Send").isDisabled()).toBe(true);
  await page.evaluate(() => window.release());
  await hand(page, "drop", "dropped.svg");
  await choose(page, { name: "shot.png", mimeType: "image/png", buffer: noisePng(300, 200) });
  await page.getByRole("img", { name: "shot.png" }).waitFor();
  await button(page, "Remove pasted.txt").click();

  await page.reload();
  expect(await page.getByRole("textbox", { name: "Folder" }).inputValue()).toBe(cwd);
  // The Enter that ends a composition, as most browsers and as Safari report it.
  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await composer(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  expect(await composer(page).inputValue()).toBe(text);
  await composer(page).press("Enter");
  await timeline(page).getByRole("img", { name: "shot.png" }).waitFor();
  await page.getByRole("img", { name: /^Context used/ }).waitFor();
  expect(imagesSent(world, "LIMIT_42")).toHaveLength(1);
  expect(await timeline(page).getByRole("listitem").allTextContents()).toEqual(["dropped.svg1 kB", ""]);

  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Prompt" }).fill("say edited");
  await button(page, "Resend").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await timeline(page).getByText("edited", { exact: true }).waitFor();
  expect(imagesSent(world, "say edited")).toHaveLength(1);

  for (const mode of [
    "Accept edits",
    ...(hasPrograms("sandbox") ? ["Sandbox"] : []),
    "Auto",
    "Plan",
    "Ask for approval",
  ]) {
    await composer(page).press("Shift+Tab");
    await button(page, `Mode: ${mode}`).waitFor();
  }
  expect(await isFocused(page)).toBe(true);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Shift+Tab");
  expect(await isFocused(page)).toBe(false);
});

test("Retry runs a failed turn with the model and effort that were picked, and its cost is shown", async () => {
  const chat = await world.newChat();
  const page = await browser.paired(world, { chat });
  renameSync(chat.cwd, `${chat.cwd}-away`);
  await send(page, "say second try");
  await button(page, "Retry").waitFor();
  renameSync(`${chat.cwd}-away`, chat.cwd);
  await pick(page, "Model", "Sonnet");
  await pick(page, "Effort", "Low");
  await button(page, "Retry").click();
  await timeline(page).getByText("second try", { exact: true }).waitFor();
  await button(page, "Retry").waitFor({ state: "detached" });
  expect(world.modelCalls("second try")).toMatchObject([
    { model: expect.stringContaining("sonnet"), output_config: { effort: "low" } },
  ]);
  expect(await page.getByTitle("Cost of this chat").textContent()).toBe("<$0.01");
});

test("on a phone: the queue, steering, a photo, the keyboard, and room for every control", async () => {
  const chat = await world.newChat({ prompt: "say hi" });
  await chat.idle();
  await chat.send("run until [ -e go ]; do sleep 0.1; done");
  await chat.allow();
  const page = await browser.paired(world, { phone: true, chat });
  await composer(page).fill("say one");
  await composer(page).press("Enter");
  expect(await composer(page).inputValue()).toBe("say one\n");
  await button(page, "Send").tap();
  await send(page, "say unwanted");
  await queue(page).nth(1).getByRole("button", { name: "Remove from queue" }).tap();
  await expect.poll(() => queue(page).count()).toBe(1);
  await button(page, "Edit queued message").tap();
  await page.getByRole("textbox", { name: "Queued message" }).fill("say later");
  await button(page, "Save").tap();
  await queue(page).getByText("say later").waitFor();

  // A browser goes by the bytes, so this stands for a camera's JPEG.
  await choose(page, { name: "IMG_1.jpg", mimeType: "image/jpeg", buffer: noisePng(4_000, 100) });
  const photo = page.getByRole("img", { name: "IMG_1.jpg" });
  await expect.poll(() => photo.evaluate((image) => image.naturalWidth)).toBe(2_000);
  await pick(page, "Mode", "Full access");
  await page.getByRole("button", { name: /^Effort: / }).waitFor();
  for (const width of [320, 390]) {
    await page.setViewportSize({ width, height: 844 });
    await page.waitForFunction((wanted) => document.documentElement.clientWidth === wanted, width);
    const boxes = await boxesOf(composer(page).locator("xpath=../div//button"));
    expect(boxes).toHaveLength(9);
    expect(boxes.filter((a) => a.right > width || boxes.some((b) => overlap(a, b)))).toEqual([]);
  }

  await page.evaluate(() => {
    Object.defineProperty(visualViewport, "height", { value: 500 });
    visualViewport.dispatchEvent(new Event("resize"));
  });
  expect((await button(page, "Steer now").boundingBox()).y).toBeLessThan(460);
  await button(page, "Steer now").tap();
  await queue(page).getByText("Joins at the next step").waitFor();
  await button(page, "Stop").tap();
  await page.getByRole("button", { name: /^Resume/ }).tap();
  await timeline(page).getByText("later", { exact: true }).waitFor();
  await timeline(page).getByRole("img", { name: "IMG_1.jpg" }).waitFor();
  expect(imagesSent(world, "say later")).toMatchObject([{ media_type: "image/jpeg" }]);
});

test("a message that starts with ! runs as the person's own command, streams, and can be stopped", async () => {
  const chat = await world.newChat();
  const page = await browser.paired(world);
  await page.goto(new URL(`/chat/${chat.id}`, page.url()).href);
  await composer(page).fill("!echo $((6 * 7)) pears; sleep 600");
  await button(page, "Run").click();
  await timeline(page).getByText("42 pears").waitFor();
  await timeline(page).getByRole("button", { name: "Stop", exact: true }).click();
  await timeline(page).getByText("(was stopped)").waitFor();
  expect(await composer(page).inputValue()).toBe("");
  expect(await chat.items("user")).toEqual([]);

  for (const { id, online } of await world.client.call("device/list", {})) {
    if (online) await world.client.call("device/update", { device: id, role: "approve" });
  }
  await composer(page).fill("!ls");
  await page.getByText("so it can't run a command").waitFor();
  expect(await button(page, "Run").isDisabled()).toBe(true);
});
