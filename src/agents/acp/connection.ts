import { text } from "node:stream/consumers";
import { setImmediate as afterPendingUpdates } from "node:timers/promises";
import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { Failure } from "../../protocol/chat.ts";
import type { Environment, Launch, LaunchedProcess } from "../agent.ts";
import { AgentFailure, requireProgram } from "../failures.ts";
import { type Fields, fieldsOf } from "../fields.ts";
import { Supervisor } from "../supervisor.ts";
import { jsonRpcStream } from "./json-rpc-stream.ts";
import type { Profile, SideChannel } from "./profile.ts";

const PRINT_MS = 30_000;

/** An installation is an agent as it is set up on this machine. `spawn` starts the processes that belong to no chat. */
export type Installation = { profile: Profile; env: Environment; spawn: Launch["spawn"] };

/** `distrusted` holds the folders whose configuration must not load. */
export type LaunchContext = { cwd: string; distrusted: string[]; chatId?: string; variables?: Environment };

export type Listener = {
  update?(notification: acp.SessionNotification): void;
  permission?(asked: acp.RequestPermissionRequest, withdrawn: AbortSignal): Promise<acp.RequestPermissionResponse>;
  form?(asked: acp.CreateElicitationRequest, withdrawn: AbortSignal): Promise<acp.CreateElicitationResponse>;
};

/** Throws `AgentFailure` if the agent is not installed. */
function startAgent(
  { profile, env, spawn }: Installation,
  place: LaunchContext,
  args: string[],
  added?: Environment,
): LaunchedProcess {
  const own = { ...env, ...profile.env, ...place.variables };
  const command = requireProgram(profile, own);
  const variables = { ...own, ...profile.environment?.(own, place.distrusted), ...added, REINS_CHAT: place.chatId };
  return spawn({ command, args: [...args, ...(profile.guardArgs?.(own) ?? [])], cwd: place.cwd, env: variables });
}

/** Runs one of the agent's other commands, and returns what it prints. */
export async function printed(installation: Installation, place: LaunchContext, args: string[]): Promise<string> {
  const process = startAgent(installation, place, [...(installation.profile.launcherArgs ?? []), ...args]);
  const timer = setTimeout(() => void process.end(), PRINT_MS);
  process.stdin.end();
  return text(process.stdout).finally(() => clearTimeout(timer));
}

export async function printedJson(installation: Installation, place: LaunchContext, args: string[]): Promise<unknown> {
  return JSON.parse(await printed(installation, place, args));
}

/** A client owns one agent process and the ACP connection to it. */
export class AcpClient {
  readonly process: LaunchedProcess;
  /** Resolves when the process has gone, for whatever reason. */
  readonly lost: Promise<Failure>;
  /** This holds the agent's reply to `initialize`. */
  hello: Fields = {};
  readonly #link: Promise<acp.ClientConnection>;
  readonly #supervisor: Supervisor;

  constructor(installation: Installation, place: LaunchContext, listener: Listener, side?: SideChannel) {
    const { profile } = installation;
    this.process = startAgent(installation, place, [...profile.args, ...(side?.args ?? [])], side?.env);
    this.#link = link(
      jsonRpcStream(this.process, (how) => this.abandon(how)),
      listener,
    );
    this.#supervisor = new Supervisor(this.process, profile);
    this.lost = this.#supervisor.lost;
    // This runs after `lost`, whose listeners must not mistake the requests that it aborts for withdrawn ones.
    void this.lost.then(() => setImmediate(async () => (await this.#link).close()));
  }

  get capabilities(): Fields {
    return fieldsOf(this.hello.agentCapabilities);
  }

  can(capability: "resume" | "fork" | "list" | "delete"): boolean {
    return Boolean(fieldsOf(this.capabilities.sessionCapabilities)[capability]);
  }

  async initialize(): Promise<void> {
    const clientCapabilities = {
      elicitation: { form: {} },
      session: { configOptions: { boolean: {} } },
    };
    this.hello = await this.request("initialize", { protocolVersion: 1, clientCapabilities });
    if (this.hello.protocolVersion !== 1) throw new Error("It does not speak version 1 of ACP.");
  }

  /** From here on the agent may take as long as it likes, provided that it still replies while `isBusy`. */
  async markStarted(isBusy: () => boolean, isKnownToReply: boolean): Promise<void> {
    this.#supervisor.markStarted();
    // JSON-RPC wants an error for an unknown method. An agent that gives none is not watched.
    const ping = () => this.request("_reins/ping", {}).catch(() => {});
    if (!isKnownToReply) await ping();
    this.#supervisor.watch(isBusy, ping);
  }

  /** Settles after the updates that came before the reply. Throws `AgentFailure` if the process goes first. */
  async request(method: acp.AgentRequestMethod | `_${string}` | "session/set_model", params: Fields): Promise<Fields> {
    const { agent, signal } = await this.#link;
    try {
      return fieldsOf(await agent.request(method as string, params));
    } catch (error) {
      throw signal.aborted ? new AgentFailure(await this.lost) : error;
    } finally {
      await afterPendingUpdates();
    }
  }

  cancel(sessionId: string): void {
    this.#link.then(({ agent }) => agent.notify("session/cancel", { sessionId })).catch(() => {});
  }

  /** Ends a process that misbehaves. `lost` then reports the fault. */
  abandon(how: string): void {
    this.#supervisor.abandon(how);
  }

  close(): Promise<void> {
    return this.#supervisor.close();
  }
}

/** The SDK loads here, so that a host with no such chat never pays for it. */
async function link(stream: acp.Stream, listener: Listener): Promise<acp.ClientConnection> {
  const { client } = await import("@agentclientprotocol/sdk/unstable");
  return client({ name: "reins" })
    .onNotification("session/update", ({ params }) => listener.update?.(params))
    .onRequest(
      "session/request_permission",
      ({ params, signal }) => listener.permission?.(params, signal) ?? { outcome: { outcome: "cancelled" } },
    )
    .onRequest("elicitation/create", ({ params, signal }) => listener.form?.(params, signal) ?? { action: "cancel" })
    .connect(stream);
}
