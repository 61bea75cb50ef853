import type { ContextBreakdown, McpServer } from "../../protocol/inspection.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { fieldsOf } from "../fields.ts";
import type { AgentInspector } from "../inspector.ts";
import type { AppServer } from "./app-server.ts";
import type { Translator } from "./translate/translator.ts";

const STATES: Record<string, McpServer["state"]> = {
  connected: "connected",
  notStarted: "connecting",
  starting: "connecting",
  authenticationRequired: "needs-sign-in",
  disabled: "off",
};

type Context = {
  server: AppServer;
  threadId: string;
  cwd: string;
  translator: Translator;
  hasUntrustedConfig(): boolean;
};

/** Asks Codex about a thread's MCP servers and its context. */
export class CodexInspector implements AgentInspector {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  async context(): Promise<ContextBreakdown> {
    const { usage } = this.#context.translator.state;
    if (!usage) throw new Refusal("conflict", "Codex tells how full its context is only after its model has replied.");
    const { tokens, limit } = usage;
    // Codex tells only the total.
    const parts = [{ name: "Instructions, tools and conversation", tokens, details: [] }];
    return { tokens, limit, compacts: false, parts };
  }

  /** Each is asked for by name. For a whole list, Codex starts every server anew, by the folder's files as they are now. */
  async mcpServers(): Promise<McpServer[]> {
    const { server, threadId, translator } = this.#context;
    const sources = await this.#sources();
    const names = [...new Set([...sources.keys(), ...(translator.state.mcpServers ?? [])])].sort();
    const pages = await Promise.all(
      names.map((serverName) => server.call("mcpServerStatus/list", { threadId, serverName })),
    );
    return pages
      .flatMap(({ data }) => data)
      .map(({ name, runtimeStatus, tools, toolsError }) => ({
        name,
        state: STATES[runtimeStatus ?? (toolsError ? "failed" : "connected")] ?? "failed",
        source: sources.get(name),
        error: toolsError ?? undefined,
        tools: Object.keys(tools),
      }));
  }

  async mcpPrompts(): Promise<[]> {
    return [];
  }

  /** Codex starts each server that is not connected, and can't be told which. */
  async reconnect(name: string): Promise<void> {
    this.#requireTrust();
    await this.#context.server.call("config/mcpServer/reload", undefined);
    const error = (await this.mcpServers()).find((each) => each.name === name)?.error;
    if (error) throw new Error(error);
  }

  async switch(name: string, on: boolean): Promise<void> {
    this.#requireTrust();
    // A switch with no server beside it would leave the person's settings invalid in every other folder.
    if ((await this.#sources()).get(name) !== "user") {
      throw new Refusal(
        "unavailable",
        `"${name}" is not in your own config.toml. Set \`enabled\` where it is defined.`,
      );
    }
    const keyPath = `mcp_servers.${name}.enabled`;
    await this.#context.server.call("config/value/write", { keyPath, value: on, mergeStrategy: "replace" });
    await this.reconnect(name);
  }

  /** Returns the layer of settings that defines each server, such as `user` or `project`. */
  async #sources(): Promise<Map<string, string | undefined>> {
    const { server, cwd } = this.#context;
    const { config, origins } = await server.call("config/read", { cwd });
    return new Map(
      Object.keys(fieldsOf(config.mcp_servers)).map((name) => {
        const origin = origins[`mcp_servers.${name}.command`] ?? origins[`mcp_servers.${name}.url`];
        return [name, origin?.name.type];
      }),
    );
  }

  /** Configuration may have come since the launch, and a reload would run it. */
  #requireTrust(): void {
    if (!this.#context.hasUntrustedConfig()) return;
    throw new Refusal("conflict", "Codex would read this folder's configuration again, and you have not trusted it.");
  }
}
