import { fieldsOf, textOf } from "../../fields.ts";
import { linesOf, recordOf } from "../../lines.ts";
import type { Transcript } from "../sessions/files.ts";
import { effortSetBy } from "../translate/commands.ts";

const OUTPUT = "<local-command-stdout>";

/** Returns the effort that a person last set past an offset in the transcript. No hook tells of that. */
export async function lastEffort({ file, size }: Transcript, from: number): Promise<string | null | undefined> {
  let last: string | null | undefined;
  for await (const line of linesOf(file, from, size)) {
    if (!line.bytes.includes(OUTPUT)) continue;
    const { message, content } = recordOf(line);
    const said = textOf(content) || textOf(fieldsOf(message).content);
    const effort = said.startsWith(OUTPUT) ? effortSetBy(said) : undefined;
    if (effort !== undefined) last = effort;
  }
  return last;
}
