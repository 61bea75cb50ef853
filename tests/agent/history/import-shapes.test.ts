import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { download } from "../../../src/client/transfers.ts";
import { TestChat } from "../../support/chat.ts";
import { noisePng } from "../../support/images.ts";
import { outsideSession, transcriptPath } from "../../support/outside.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

/** These versions wrote the transcripts themselves, against the scripted model. Only the folder's path was changed. */
const RECORDED = join(import.meta.dirname, "../../support/transcripts");

async function recordedSession(version) {
  const cwd = await world.repository();
  const folder = join(world.env.CLAUDE_CONFIG_DIR, "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));
  cpSync(join(RECORDED, version), folder, { recursive: true });
  const name = readdirSync(folder).find((each) => /^[0-9a-f-]{36}\.jsonl$/.test(each));
  const text = readFileSync(join(folder, name), "utf8");
  writeFileSync(join(folder, name), text.replaceAll('"/project"', JSON.stringify(cwd)));
  return basename(name, ".jsonl");
}

async function imported(session, fork) {
  const chat = new TestChat(world, await world.client.call("session/import", { session, fork }));
  const items = await chat.items();
  const stepsOf = ({ id }) => items.filter(({ parent }) => parent === id).map((step) => step.command ?? step.text);
  const subagents = items.filter(({ category }) => category === "subagent").map(stepsOf);
  return { prompt: items.find(({ kind }) => kind === "user"), subagents };
}

const steps = (name) => [`echo inner-${name}`, `done: inner-${name}`];

test.each([
  ["1.0.60", 0],
  ["2.0.30", 1],
  ["2.1.20", 1],
])(
  "a session of Claude Code %s keeps its subagents' steps and its images, forked or continued",
  async (version, images) => {
    const session = await recordedSession(version);
    for (const fork of [true, false]) {
      const { prompt, subagents } = await imported(session, fork);
      expect(subagents).toEqual([steps("a"), steps("b")]);
      expect(prompt.text).toMatch(/^par tool Task/);
      expect(prompt.attachments ?? []).toMatchObject(Array(images).fill({ image: "image/png" }));
    }
  },
);

test("so does a session of today's version, where a prompt may be an image alone", async () => {
  const { id } = await outsideSession(world, "subagent run echo inner-a");
  const png = noisePng(8, 8).toString("base64");
  const content = [{ type: "image", source: { type: "base64", media_type: "image/png", data: png } }];
  const path = transcriptPath(world, id);
  const typed = '"role":"user","content":"subagent run echo inner-a"';
  writeFileSync(path, readFileSync(path, "utf8").replace(typed, `"role":"user","content":${JSON.stringify(content)}`));
  for (const fork of [true, false]) {
    const { prompt, subagents } = await imported(id, fork);
    expect(subagents).toEqual([steps("a")]);
    expect(prompt.text).toBe("");
    const picture = await download(world.client, prompt.attachments[0]);
    expect(Buffer.from(await picture.arrayBuffer()).toString("base64")).toBe(png);
  }
});
