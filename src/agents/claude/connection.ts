import { EventEmitter } from "node:events";
import { Readable } from "node:stream";
import type { Options, Query, SpawnedProcess } from "@anthropic-ai/claude-agent-sdk";
import type { AgentProcess, Launch, LaunchedProcess, Prompt } from "../agent.ts";
import { fieldsOf } from "../fields.ts";
import { claudeBinary } from "./binary.ts";
import { userMessage } from "./prompt-content.ts";
import { type ReplayState, StdioBridge } from "./stdio-bridge.ts";

export type SdkQuery = {
  query: Query;
  process: LaunchedProcess;
  /** Nothing is read until its `listen` is called. */
  bridge: StdioBridge;
  send(prompt: Prompt): Promise<void>;
  /** Resolves when the output ends, with the SDK's error if it has one. */
  finished(): Promise<unknown>;
  close(): Promise<void>;
  /** Leaves the process running. */
  detach(): void;
};

/** `args` go on the command line as they are. The SDK's `extraArgs` can't repeat a flag. */
export type ConnectOptions = Options & { cwd: string; args?: string[] };

/** Opens `query()` on a process from `spawn`. The SDK loads here, so that a host with no chats never pays for it. */
export async function connect(
  { args: extraArgs = [], ...options }: ConnectOptions,
  spawn: Launch["spawn"],
  past?: ReplayState,
): Promise<SdkQuery> {
  const sdk = await import("@anthropic-ai/claude-agent-sdk");
  const prompts = new Readable({ objectMode: true, read() {} });
  const spawned: { process: LaunchedProcess; bridge: StdioBridge }[] = [];
  const query = withoutShadowWarning(() =>
    sdk.query({
      prompt: prompts,
      options: {
        settingsDelivery: "initialize",
        ...options,
        // Left to find it, the SDK would block the host for a process report at every launch.
        pathToClaudeCodeExecutable: claudeBinary(),
        spawnClaudeCodeProcess({ command, args, env }) {
          const process = spawn({ command, args: [...args, ...extraArgs], env, cwd: options.cwd });
          const bridge = new StdioBridge(process, past);
          spawned.push({ process, bridge });
          return asSdkProcess(process, bridge);
        },
      },
    }),
  );
  if (!spawned[0]) throw new Error("The SDK started no process.");
  const { process, bridge } = spawned[0];

  function closeQuery() {
    prompts.push(null);
    query.close();
  }

  return {
    query,
    process,
    bridge,
    async send(prompt) {
      prompts.push(await userMessage(prompt));
    },
    async finished() {
      try {
        for await (const _result of query);
        return "";
      } catch (error) {
        return error;
      }
    },
    async close() {
      // The process goes first, so that it hears of no request failing.
      await process.end();
      closeQuery();
    },
    detach() {
      process.detach?.();
      closeQuery();
    },
  };
}

/** In Full access the SDK warns that `canUseTool` is never called, though it is, for plans and questions. */
function withoutShadowWarning(open: () => Query): Query {
  const { emitWarning } = process;
  process.emitWarning = (...warning: unknown[]) => {
    if (fieldsOf(warning[1]).code !== "CLAUDE_SDK_CAN_USE_TOOL_SHADOWED") Reflect.apply(emitWarning, process, warning);
  };
  try {
    return open();
  } finally {
    process.emitWarning = emitWarning;
  }
}

function asSdkProcess(process: AgentProcess, bridge: StdioBridge): SpawnedProcess {
  const state: { killed: boolean; exitCode: number | null } = { killed: false, exitCode: null };
  const handle = Object.assign(new EventEmitter(), state, {
    stdin: bridge.sdkInput,
    stdout: bridge.sdkOutput,
    // The SDK kills its processes when the host exits, which they are meant to outlive.
    kill() {
      handle.killed = true;
      return true;
    },
  });
  void process.exited.then(({ code, signal }) => {
    handle.exitCode = code ?? 1;
    handle.emit("exit", handle.exitCode, signal);
  });
  return handle;
}
