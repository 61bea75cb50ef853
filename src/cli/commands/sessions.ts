import { shortSessionId } from "../../core/chat/short-ids.ts";
import type { OutsideSession } from "../../protocol/chat.ts";
import { withHost } from "../connection.ts";
import { age, oneLine, shortId } from "../format/text.ts";
import { type Lines, print, styled, type Text } from "../output.ts";
import { folderOnHost, suggest } from "../target.ts";

export async function run(options: { cwd?: string }): Promise<void> {
  const cwd = options.cwd === undefined ? undefined : folderOnHost(options.cwd);
  const sessions = await withHost((client) => client.call("session/list", { cwd }));
  print(sessions, () => (sessions.length ? byFolder(sessions) : ["No agent session was started outside Reins here."]));
}

function byFolder(sessions: OutsideSession[]): Lines {
  const folders = new Map<string, Text[]>(sessions.map(({ cwd }) => [cwd, []]));
  const idWidth = sessions.reduce((widest, { id }) => Math.max(widest, shortSessionId(id).length), 0);
  for (const session of sessions) folders.get(session.cwd)?.push(row(session, idWidth));
  return [
    ...[...folders].flatMap(([cwd, rows]) => [oneLine(cwd), ...rows, ""]),
    `To continue one: ${suggest("import")} SESSION. To work on a copy, add --fork.`,
  ];
}

function row({ id, title, updatedAt, live, chat }: OutsideSession, idWidth: number): Text {
  return [
    styled("bold", `  ${oneLine(shortSessionId(id)).padEnd(idWidth)}`),
    styled("dim", `  ${age(updatedAt).padStart(4)}`),
    `  ${oneLine(title)}`,
    live ? styled("yellow", "  (open in a terminal)") : "",
    chat ? styled("dim", `  (chat ${shortId(chat)})`) : "",
  ];
}
