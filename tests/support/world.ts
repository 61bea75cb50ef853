import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, onTestFinished } from "vitest";
import type { Environment } from "../../src/agents/agent.ts";
import { Client, type ClientOptions } from "../../src/client/client.ts";
import { dialLocal, HostNotRunning } from "../../src/client/local.ts";
import { dataPaths } from "../../src/client/paths.ts";
import { scriptedEnvironment } from "../../src/demo/environment.ts";
import { type ScriptedModel, type ScriptedModelOptions, startScriptedModel } from "../../src/demo/model/server.ts";
import { createRepository } from "../../src/demo/repository.ts";
import { keeperOf } from "../../src/host/agents/keeper-client.ts";
import type { Params } from "../../src/protocol/methods.ts";
import { TestChat } from "./chat.ts";
import { type RunOptions, runReins } from "./cli.ts";
import { reservePort } from "./ports.ts";
import { killTree } from "./processes.ts";

export const HELLO_WORLD = 'console.log("Hello, world!");\n';

export type WorldOptions = {
  /** Added to the environment that is built from nothing. `undefined` takes a variable out. */
  env?: Environment;
  model?: ScriptedModelOptions;
  /** With `false`, the test calls `startHost` when it has prepared the folders. */
  host?: boolean;
};

/** A machine of its own: a home, a data folder, the scripted model and the built host. */
export class World {
  root: string;
  env: Environment;
  model: ScriptedModel;
  /** What `reins start` printed. */
  host: { url: string; link: string; pid: number };
  /** On the local socket, and far cheaper than a command. */
  client: Client;
  readonly #clients: Client[] = [];

  async open(options: WorldOptions) {
    this.root = await realpath(await mkdtemp(join(tmpdir(), "reins-test-")));
    this.model = await startScriptedModel(options.model);
    this.env = {
      ...scriptedEnvironment({ root: this.root, modelUrl: this.model.url }),
      REINS_HOME: join(this.root, "data"),
      // Claude Code refuses Full access to root without it, and containers run tests as root.
      IS_SANDBOX: "1",
      // Otherwise a first turn begins without an MCP server that takes two seconds to start.
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "60000",
      ...options.env,
    };
    if (options.host !== false) await this.startHost();
  }

  get paths() {
    return dataPaths(this.env);
  }

  /** With these variables, whatever an agent would send to its vendor or a cloud stops at the scripted model. */
  get offline(): Environment {
    return {
      HTTPS_PROXY: this.model.url,
      NO_PROXY: "127.0.0.1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
      AWS_EC2_METADATA_DISABLED: "true",
      METADATA_SERVER_DETECTION: "none",
    };
  }

  async startHost(env: Environment = {}) {
    const port = String(await reservePort());
    const started = await this.reinsWith({ env }, "start", "--port", port, "--detach", "--no-open", "--json");
    if (started.code !== 0) throw new Error(`The host did not start: ${started.stderr}`);
    this.host = started.json;
    this.client = await this.connect();
  }

  /** Stops the host with its agents, and starts another on a new port. */
  async stopAndStartHost(env: Environment = {}) {
    const stopped = await this.reins("stop");
    if (stopped.code !== 0) throw new Error(`The host did not stop: ${stopped.stderr}`);
    await this.startHost(env);
  }

  /** One more client, which the world closes. */
  async connect(options: Partial<ClientOptions> = {}) {
    const client = new Client({ dial: () => dialLocal(this.paths), ...options });
    this.#clients.push(client);
    await client.ready();
    return client;
  }

  reins(...args: string[]) {
    return this.reinsWith({}, ...args);
  }

  reinsWith({ env, cwd = this.root, input }: Partial<RunOptions>, ...args: string[]) {
    return runReins(args, { env: { ...this.env, ...env }, cwd, input });
  }

  /** A new git repository that holds `hello-world.js` and `files`. */
  async repository(files: Record<string, string> = {}) {
    const folder = await mkdtemp(join(this.root, "repository-"));
    await createRepository(folder, { "hello-world.js": HELLO_WORLD, ...files }, this.env);
    return folder;
  }

  /** Without `cwd`, in a repository of its own. */
  async newChat(params: Params<"chat/create"> = {}) {
    const cwd = params.cwd ?? (await this.repository());
    return new TestChat(this, await this.client.call("chat/create", { ...params, cwd }));
  }

  /** What the model was sent for turns whose messages hold `marker`, oldest first. */
  modelCalls(marker: string) {
    return this.model.requests
      .map((request) => request.body)
      .filter((body) => body?.tools?.length && JSON.stringify(body.messages).includes(marker));
  }

  /** An idle agent holds over 100 MB, which adds up in a file of tests. */
  async endAgents() {
    for (const { agentPid } of await this.client.call("chat/list", {})) if (agentPid) killTree(agentPid);
  }

  async close() {
    const pid = await this.#runningHost();
    for (const client of this.#clients) client.close();
    if (pid) killTree(pid);
    // The keeper of an earlier host is no child of this one.
    await keeperOf(this.paths, "").endAllExcept([]);
    await this.model.close();
    await rm(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Asked anew, because any command may have started a host. One that is too stuck to answer is the last known. */
  #runningHost() {
    const asked = this.connect().then(
      (client) => client.connection.get().host.pid,
      (error) => (error instanceof HostNotRunning ? undefined : this.host?.pid),
    );
    const stuck = new Promise((resolve) => setTimeout(() => resolve(this.host?.pid), 10_000).unref());
    return Promise.race([asked, stuck]);
  }
}

/** One world for all the tests of a file. Each test makes its own chats, whose agents end with it. */
export function sharedWorld(options: WorldOptions = {}) {
  const world = new World();
  beforeAll(() => world.open(options));
  afterEach(() => world.endAgents());
  afterAll(() => world.close());
  return world;
}

/** A world for the running test alone. */
export async function ownWorld(options: WorldOptions = {}) {
  const world = new World();
  onTestFinished(() => world.close());
  await world.open(options);
  return world;
}
