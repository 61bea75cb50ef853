import { type AgentSessions, type Environment, TranscriptGone } from "../../agent.ts";
import { textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import { findTranscript, type Transcript } from "./files.ts";
import { lineage, type Node, Tree } from "./tree.ts";

export type ForkSource = Parameters<AgentSessions["fork"]>[0];

/** A fork copies a transcript, up to a record or else all of it. */
export type Cut = Transcript & { before?: Node };

type Survey = Transcript & { tree: Tree; wasCleared: boolean };

/** Returns `undefined` if the model would have no context. */
export async function findCut(env: Environment, { cwd, sessions, before }: ForkSource): Promise<Cut | undefined> {
  const ids = sessions.filter((id) => id !== null);
  const surveys = new Map<string, Survey | undefined>();
  async function surveyed(id: string): Promise<Survey | undefined> {
    if (!surveys.has(id)) surveys.set(id, await survey(await findTranscript(env, { id, cwd })));
    return surveys.get(id);
  }

  /** `/clear` is recorded in the session that it opens, so what came before it is the whole of an earlier one. */
  async function beforeClear(prompt: string, earlier: string[]): Promise<Cut | undefined> {
    for (const id of earlier) {
      const session = await surveyed(id);
      if (!session?.tree.prompts.has(prompt)) return session?.wasCleared === false ? undefined : whole(session);
    }
    return undefined;
  }

  for (const prompt of before) {
    for (const [index, id] of ids.entries()) {
      const session = await surveyed(id);
      const node = session?.tree.prompts.get(prompt);
      if (!session || !node) continue;
      if (node.name === "/clear" && !hasContext(node.parent)) return beforeClear(prompt, ids.slice(index + 1));
      const first = startOfTurn(node);
      return hasContext(first.parent) ? { file: session.file, size: session.size, before: first } : undefined;
    }
    // There is no telling a prompt that never arrived from one whose transcript is gone.
    if ([...surveys.values()].includes(undefined)) throw new TranscriptGone();
  }
  return sessions[0] === null ? undefined : whole(await surveyed(sessions[0]));
}

async function survey(transcript: Transcript | undefined): Promise<Survey | undefined> {
  if (!transcript) return undefined;
  const tree = new Tree(true);
  let wasCleared = false;
  for await (const line of linesOf(transcript.file, 0, transcript.size)) {
    const record = recordOf(line);
    tree.add(record, line.start);
    wasCleared ||= record.type === "queue-operation" && /^\s*\/(clear|reset|new)(\s|$)/.test(textOf(record.content));
  }
  return { ...transcript, tree, wasCleared };
}

function whole(session: Survey | undefined): Cut | undefined {
  if (!session) throw new TranscriptGone();
  return hasContext(session.tree.leaf) ? { file: session.file, size: session.size } : undefined;
}

/** A command is recorded after its caveat, and `/compact` after the compaction too. */
function startOfTurn(prompt: Node): Node {
  if (prompt.kind !== "command") return prompt;
  if (prompt.name === "/compact") {
    const earlier = [...lineage(prompt.parent)].find(({ kind }) => !["caveat", "summary", "other"].includes(kind));
    if (earlier?.kind === "compaction") return earlier;
  }
  return prompt.parent?.kind === "caveat" ? prompt.parent : prompt;
}

function hasContext(last: Node | undefined): boolean {
  return [...lineage(last)].some(
    ({ kind, name }) => kind === "prompt" || kind === "reply" || kind === "summary" || name.startsWith("!"),
  );
}
