import type {
  Query,
  SDKMessage,
  SDKResultMessage,
  SDKSystemMessage,
  SlashCommand,
} from "@anthropic-ai/claude-agent-sdk";
import type { AgentEvent } from "../../core/agent-event.ts";
import { FAST_MODE_OFF, FAST_MODE_REFUSALS } from "./fast-mode.ts";
import { readContext } from "./inspector.ts";

const MCP_FAULTS: Record<string, string> = { failed: "could not connect", "needs-auth": "needs you to sign in" };

/** Reports what the terminal UI has in its status line: the room in the context, broken MCP servers and fast mode. */
export class StatusReporter {
  readonly #query: Query;
  readonly #emit: (event: AgentEvent) => void;
  #brokenServers: string[] = [];
  #measuredModel: string | undefined;
  #isFast = false;
  #commands: SlashCommand[] | undefined;

  constructor(query: Query, emit: (event: AgentEvent) => void) {
    this.#query = query;
    this.#emit = emit;
  }

  /** The SDK's own list goes stale, as the messages that change it come here instead. */
  readonly commands = async (): Promise<SlashCommand[]> => this.#commands ?? this.#query.supportedCommands();

  async setFast(fastMode: boolean | undefined): Promise<void> {
    if (fastMode === undefined) return;
    await this.#query.applyFlagSettings({ fastMode });
    this.#isFast = fastMode;
  }

  /** The agent compacts well before its model's window is full, and tells that point only when it is asked. */
  async measureContext(): Promise<void> {
    const context = await readContext(this.#query).catch(() => undefined);
    if (context) this.#emit({ type: "contextLimit", tokens: context.limit });
  }

  follow(message: SDKMessage): void {
    if (message.type === "result") this.#checkFastMode(message);
    // A command such as `/autocompact` moves the limit.
    if (message.type === "assistant" && "local_command_run" in message) void this.measureContext();
    if (message.type !== "system") return;
    if (message.subtype === "commands_changed") this.#commands = message.commands;
    if (message.subtype !== "init") return;
    this.#checkServers(message);
    // A launch has measured the first model, so that the question need not stand between a prompt and its reply.
    if (this.#measuredModel && message.model !== this.#measuredModel) void this.measureContext();
    this.#measuredModel = message.model;
  }

  #checkServers({ uuid, mcp_servers: servers = [] }: SDKSystemMessage): void {
    const broken = servers.filter(({ status }) => MCP_FAULTS[status]);
    for (const { name, status } of broken.filter((server) => !this.#brokenServers.includes(server.name))) {
      const text = `The MCP server "${name}" ${MCP_FAULTS[status]}. For more, type /mcp in the app, or run \`reins mcp\`.`;
      this.#notice(`${uuid}-${name}`, text);
    }
    this.#brokenServers = broken.map(({ name }) => name);
  }

  #checkFastMode({ uuid, fast_mode_disabled_reason: reason }: SDKResultMessage): void {
    const refusal = this.#isFast && reason && FAST_MODE_REFUSALS[reason];
    if (!refusal) return;
    this.#notice(`${uuid}-fast`, `Fast mode is off, as ${refusal}.`);
    this.#emit(FAST_MODE_OFF);
    this.setFast(false).catch(() => {});
  }

  #notice(id: string, text: string): void {
    this.#emit({ type: "item", item: { id, kind: "notice", topic: "info", text } });
  }
}
