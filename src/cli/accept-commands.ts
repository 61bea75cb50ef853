import type { Client } from "../client/client.ts";
import type { CommandTexts, ProjectCommands } from "../protocol/project-commands.ts";

export function unacceptedTexts({ commands }: ProjectCommands): CommandTexts | undefined {
  const waiting = commands.filter(({ acceptedBy }) => !acceptedBy);
  return waiting.length ? Object.fromEntries(waiting.map(({ name, text }) => [name, text])) : undefined;
}

/** Accepts exactly these texts, which the caller goes on to print. */
export async function acceptAll(client: Pick<Client, "call">, current: ProjectCommands): Promise<ProjectCommands> {
  const seen = unacceptedTexts(current);
  return seen ? client.call("commands/accept", { path: current.project, seen }) : current;
}
