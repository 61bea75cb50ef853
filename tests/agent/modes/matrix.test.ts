import { describe, expect, test } from "vitest";
import { hasPrograms } from "../../../scripts/programs.mjs";
import { writeFiles } from "../../../src/demo/repository.ts";
import { MODES } from "../../../src/protocol/mode.ts";
import { MCP_CONFIG } from "../../support/mcp.ts";
import { HELLO_WORLD, sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const made = (name) => (chat) => chat.file(name) !== undefined;
const saw = (text) => async (chat) => (await chat.items("tool")).some((item) => item.output?.includes(text));

/** For each kind of tool: a prompt that uses it, and how to tell that it really ran. */
const TOOLS = {
  "read inside": ["read hello-world.js", saw("Hello, world!")],
  "read outside": ["read ../outside.txt", saw("text from outside")],
  "read-only command": ["run ls", saw("listed.txt")],
  "file command": ["run touch touched", made("touched")],
  "other command": ["run git init -q nested", made("nested/.git/HEAD")],
  write: ["write written.txt text", made("written.txt")],
  edit: ["edit hello-world.js Hello => Goodbye", (chat) => chat.file("hello-world.js") !== HELLO_WORLD],
  "subagent's write": ["subagent write delegated.txt text", made("delegated.txt")],
  "MCP tool": ["tool mcp__sample__stamp {}", made("stamped")],
};

const READS = ["read inside", "read-only command"];
const EDITS = ["file command", "write", "edit"];

/** Everything else asks. In Auto, that is what the reviewer would judge (starting a subagent too): none is scripted. */
const RUNS_UNASKED = {
  plan: READS,
  ask: READS,
  edits: [...READS, ...EDITS, "subagent's write"],
  sandbox: [...READS, ...EDITS, "other command", "subagent's write"],
  auto: [...READS, ...EDITS, "read outside"],
  full: Object.keys(TOOLS),
};

describe.each(MODES.filter((mode) => mode !== "sandbox" || hasPrograms("sandbox")))("in %s", (mode) => {
  test("each kind of tool either runs or waits for a person", async () => {
    await writeFiles(world.root, { "outside.txt": "text from outside" });
    await writeFiles(world.env.CLAUDE_CONFIG_DIR, {
      "settings.json": JSON.stringify({ enableAllProjectMcpServers: true }),
    });
    const cwd = await world.repository({ "listed.txt": "", ".mcp.json": MCP_CONFIG });
    const chat = await world.newChat({ mode, cwd, trust: true });

    const seen = {};
    for (const [tool, [prompt, ran]] of Object.entries(TOOLS)) {
      await chat.send(prompt);
      const asks = (await chat.settled()).status === "waiting";
      if (asks) {
        expect(await ran(chat), `${tool}, before the answer`).toBe(false);
        await chat.allow();
      }
      await chat.idle();
      seen[tool] = `${asks ? "asks, then " : ""}${(await ran(chat)) ? "runs" : "does not run"}`;
    }

    const expected = (tool) => (RUNS_UNASKED[mode].includes(tool) ? "runs" : "asks, then runs");
    expect(seen).toEqual(Object.fromEntries(Object.keys(TOOLS).map((tool) => [tool, expected(tool)])));
    expect((await chat.state()).mode).toBe(mode);
  });

  test("a question and a plan reach a person", async () => {
    const chat = await world.newChat({ mode, prompt: `ask ;; ${mode === "plan" ? "" : "enterplan ;; "}plan` });
    expect((await chat.request()).kind).toBe("question");
    await chat.answer({ type: "choose", choices: [["Blue"]] });

    expect((await chat.request()).kind).toBe("plan");
    expect((await chat.state()).mode).toBe("plan");
    expect(chat.file("plan-done.txt")).toBeUndefined();
  });
});
