import type { MergeEntry } from "../../protocol/branch.ts";
import { withHost } from "../connection.ts";
import { commandFor, mergeLines } from "../format/branch.ts";
import { EXIT, isJsonOutput, print, printJson, printLines } from "../output.ts";

type Options = { squash?: boolean; check: boolean; cancel?: boolean };

export function run(chats: string[], { squash, check, cancel }: Options): Promise<void> {
  return withHost(async (client) => {
    if (cancel) {
      // The last goes first, so that none of them gets its turn meanwhile.
      for (const chat of chats.toReversed()) await client.call("merge/cancel", { chat });
      return print({ cancelled: true }, () => ["Taken out of the merge queue."]);
    }
    const queued = await client.call("merge/start", {
      chats: chats.map((chat) => ({ chat })),
      squash,
      skipCheck: !check,
    });
    const results: MergeEntry[] = [];
    for (const { id } of queued) {
      const entry = await client.call("merge/wait", { id });
      results.push(entry);
      if (!isJsonOutput()) printLines(mergeLines(entry));
    }
    const last = results.findLast(({ commit }) => commit);
    if (isJsonOutput()) printJson(results);
    else if (last && (await client.call("branch/state", { chat: last.chat }))?.unpushedBase)
      printLines([`To push ${last.base}: ${commandFor("pushBase", last.chat)}`]);
    if (results.some(({ state }) => state !== "landed")) process.exitCode = EXIT.failed;
  });
}
