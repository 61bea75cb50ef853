import type { AgentInspector } from "../../agents/inspector.ts";
import { terminalOf } from "../../core/chat/owner.ts";
import { mayRunCommand } from "../../core/roles.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { Prewarmer } from "../prewarm/prewarmer.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

/** These methods ask a chat's own process. For a sleeping chat, that is the one that its next prompt would get. */
export function inspectionMethods(services: Services) {
  const { agents, prewarmed, invalidations } = services;
  const prewarmer = new Prewarmer(services, "inspecting");
  const waking = new Map<LiveChat, Promise<unknown>>();

  async function ask<Answer>(chat: LiveChat, caller: Caller, question: (agent: AgentInspector) => Promise<Answer>) {
    const { name, inspectable } = agents.get(chat.state.agent);
    if (!inspectable) throw new Refusal("unavailable", `${name} does not tell Reins about this.`);
    if (terminalOf(chat.state)) throw new Refusal("conflict", "A terminal has this chat. Use /mcp or /context there.");
    const woken = waking.get(chat) ?? prewarmer.forChat(chat, caller).finally(() => waking.delete(chat));
    waking.set(chat, woken);
    await woken;
    await chat.until(({ owner }) => owner.kind !== "preparing");
    const run = chat.driver.commands ?? prewarmed.runOf(chat.state.id);
    if (!run?.inspect) throw new Refusal("conflict", "The chat's agent is not running. Send it a message first.");
    try {
      return await question(await run.inspect());
    } catch (error) {
      throw error instanceof Refusal ? error : new Refusal("unavailable", messageOf(error));
    }
  }

  const change = (chat: LiveChat, caller: Caller, server: string, act: (agent: AgentInspector) => Promise<void>) =>
    ask(chat, caller, async (agent) => {
      if (chat.state.reviews) throw new Refusal("forbidden", "A second opinion only reads, so it has no MCP servers.");
      const names = (await agent.mcpServers()).map(({ name }) => name);
      if (!names.includes(server)) {
        const remedy = names.length ? `Use one of: ${names.join(", ")}.` : "The chat has none.";
        throw new Refusal("not-found", `Unknown MCP server "${server}". ${remedy}`);
      }
      await act(agent).finally(() => invalidations.publish("mcp/list", "mcp/prompts"));
      return agent.mcpServers();
    });

  return {
    "chat/context": ({ chat }, caller) => ask(chat, caller, (agent) => agent.context()),
    "mcp/list": ({ chat }, caller) => ask(chat, caller, (agent) => agent.mcpServers()),
    "mcp/prompts": async ({ chat }, caller) => {
      const prompts = await ask(chat, caller, (agent) => agent.mcpPrompts());
      return prompts.filter(({ name }) => mayRunCommand(caller.actor, name));
    },
    "mcp/reconnect": ({ chat, server }, caller) => change(chat, caller, server, (agent) => agent.reconnect(server)),
    "mcp/switch": ({ chat, server, on }, caller) => change(chat, caller, server, (agent) => agent.switch(server, on)),
  } satisfies Partial<Handlers>;
}
