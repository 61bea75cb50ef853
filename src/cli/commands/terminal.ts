import { AgentCatalog } from "../../host/agents/agent-catalog.ts";
import { knownAgents } from "../../host/agents/known-agents.ts";
import { readConfig } from "../../host/settings/config.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { paths, refuseInsideChat, withHost } from "../connection.ts";
import { warn } from "../output.ts";
import { driveFromTerminal } from "../terminal/hand-off.ts";

export async function run(idOrPrefix: string, { dropFlags }: { dropFlags?: boolean }): Promise<void> {
  refuseInsideChat("move a chat to a terminal");
  const chat = await withHost((client) => client.call("chat/get", { chat: idOrPrefix }));
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Refusal("invalid", "This needs a terminal. In a script, use `reins send` and `reins follow`.");
  }
  const setup = chat.worktree && (await withHost((client) => client.call("setup/state", { chat: chat.id })));
  if (setup && setup.state !== "done") warn("Waiting for the worktree's set-up. The app shows its output.");
  const agent = new AgentCatalog(knownAgents(process.env, () => readConfig(paths.config).agents)).get(chat.agent);
  process.exitCode = await driveFromTerminal(agent, { chat: chat.id, dropFlags }, []);
}
