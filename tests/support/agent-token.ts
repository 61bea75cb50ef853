import { Records } from "../../src/keeper/records.ts";
import type { TestChat } from "./chat.ts";
import type { World } from "./world.ts";

/** Returns the `REINS_RUN` that the shells of the chat's running agent have. */
export async function agentToken(world: World, chat: TestChat): Promise<string | undefined> {
  const { agentPid } = await chat.until((state) => state.agentPid !== null);
  const records = new Records(world.paths.runs);
  return records.markers().find((marker) => records.leader(marker)?.pid === agentPid);
}

/** Connects as `reins` does from the shell of the chat's running agent. */
export async function connectAsAgent(world: World, chat: TestChat) {
  return world.connect({ hello: { agent: { token: await agentToken(world, chat) } } });
}
