import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownWorld } from "../../support/world.ts";

/** Has each process write down, as it exits, the files of the bundle and the parts of Node that it has loaded. */
const SPY = `
  const fs = require("node:fs");
  const session = new (require("node:inspector").Session)();
  session.connect();
  process.on("exit", () => {
    const files = [];
    session.on("Debugger.scriptParsed", ({ params }) => files.push(params.url));
    session.post("Debugger.enable");
    const loaded = { files, builtIn: process.moduleLoadList };
    fs.writeFileSync(require("node:path").join(__dirname, process.argv[2] + ".json"), JSON.stringify(loaded));
  });`;

test("a host's start and `reins list` load no more than they need", async () => {
  const world = await ownWorld({ host: false });
  writeFileSync(join(world.root, "spy.cjs"), SPY);
  const env = { NODE_OPTIONS: `--require "${join(world.root, "spy.cjs")}"` };
  await world.startHost(env);
  expect((await fetch(world.host.url)).status).toBe(200);
  expect((await world.reinsWith({ env }, "list")).code).toBe(0);
  await world.reins("stop");

  function loadedBy(command: string) {
    const { files, builtIn } = JSON.parse(readFileSync(join(world.root, `${command}.json`), "utf8"));
    const chunks = files.filter((file) => /^file:.*\/node\/[^/]+\.js$/.test(file));
    const code = chunks.map((file) => readFileSync(new URL(file), "utf8")).join("");
    const libraries = new Set(code.match(/(?<=^\/\/ node_modules\/)(@[^/]+\/)?[^/]+/gm));
    return {
      files: files.join("\n"),
      kilobytes: code.length / 1000,
      libraries: [...libraries].sort(),
      builtIn: builtIn.join("\n"),
    };
  }

  const list = loadedBy("list");
  expect(list.libraries).toEqual(["commander", "json-rpc-2.0"]);
  expect(list.kilobytes).toBeLessThan(200);

  const host = loadedBy("serve");
  expect(host.libraries).toContain("zod");
  expect(host.libraries.join(" ")).not.toMatch(/@noble|@agentclientprotocol|hono|redis|fuzzysort|\bws\b/);
  expect(host.kilobytes).toBeLessThan(1_250);
  expect(host.files).not.toMatch(/claude-agent-sdk|web-push/);
  expect(host.builtIn).not.toMatch(/undici|http2/);
});
