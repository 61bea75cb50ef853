import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { query } from "@anthropic-ai/claude-agent-sdk";
import { afterAll, beforeAll } from "vitest";
import { scriptedEnvironment } from "../../../src/demo/environment.ts";
import { startScriptedModel } from "../../../src/demo/model/server.ts";
import { writeFiles } from "../../../src/demo/repository.ts";
import { until } from "../../support/until.ts";

/** Gives a file's tests one throwaway home, one folder and the scripted model. */
export function sharedSetting() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-contract-")));
  const setting = { cwd: join(root, "work"), env: {}, share };
  beforeAll(async () => {
    mkdirSync(setting.cwd);
    const model = await startScriptedModel({});
    setting.env = { ...scriptedEnvironment({ root, modelUrl: model.url }), IS_SANDBOX: "1" };
    return async () => {
      await model.close();
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    };
  });
  return setting;
}

/** Starts one process for all the tests of a suite. */
function share(start) {
  const shared = {};
  beforeAll(async () => void Object.assign(shared, await start()));
  afterAll(() => shared.end?.());
  return shared;
}

export function configPath({ env }, path: string) {
  return join(env.CLAUDE_CONFIG_DIR, path);
}

export function writeConfig({ env }, files: Record<string, unknown>) {
  const texts = Object.entries(files).map(([path, each]) => [
    path,
    typeof each === "string" ? each : JSON.stringify(each),
  ]);
  return writeFiles(env.CLAUDE_CONFIG_DIR, Object.fromEntries(texts));
}

export function commandHook(matcher: string, command: string, more = {}) {
  return { matcher, hooks: [{ type: "command", command, ...more }] };
}

/** Starts Claude Code under the bare SDK. It allows every request, and `frames` holds all that the process has said. */
export async function startClaude(setting, options = {}, env = {}) {
  const prompts = new PassThrough({ objectMode: true });
  const frames = [];
  const sessionId = options.resume ?? randomUUID();
  let child: ChildProcess;
  let beforeAllowing = async () => {};
  const running = query({
    prompt: prompts,
    options: {
      cwd: setting.cwd,
      env: { ...setting.env, ...env },
      permissionMode: "default",
      settingsDelivery: "initialize",
      settings: { useAutoModeDuringPlan: false },
      ...(!options.resume && { sessionId }),
      ...options,
      async canUseTool(_tool, updatedInput) {
        await beforeAllowing();
        return { behavior: "allow", updatedInput };
      },
      spawnClaudeCodeProcess({ command, args, cwd, env }) {
        child = spawn(command, args, { cwd, env, stdio: ["pipe", "pipe", "ignore"] });
        createInterface({ input: child.stdout }).on("line", (line) => frames.push(JSON.parse(line)));
        return child;
      },
    },
  });
  const exited = once(child, "exit");
  await running.initializationResult();

  async function turn(content: string, onRequest = async () => {}) {
    const id = randomUUID();
    const start = frames.length;
    beforeAllowing = onRequest;
    prompts.write({ type: "user", uuid: id, message: { role: "user", content }, parent_tool_use_id: null });
    await until(() => child.killed || frames.slice(start).some(({ type }) => type === "result"));
    const messages = frames.slice(start);
    const asked = messages.flatMap(({ request }) => (request?.subtype === "can_use_tool" ? request.tool_name : []));
    return { id, messages, asked };
  }

  function transcript() {
    const file = configPath(setting, `projects/${setting.cwd.replace(/[^a-zA-Z0-9]/g, "-")}/${sessionId}.jsonl`);
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }

  async function end() {
    child.kill("SIGKILL");
    await exited;
    running.close();
  }

  const write = (frame) => child.stdin.write(`${JSON.stringify(frame)}\n`);
  return { query: running, pid: child.pid, sessionId, frames, turn, transcript, write, end };
}
