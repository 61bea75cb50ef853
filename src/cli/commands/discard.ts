import { confirmPreview } from "../confirm.ts";
import { withHost } from "../connection.ts";
import { discardLines } from "../format/branch.ts";
import { isJsonOutput, print, printLines } from "../output.ts";

export function run(chat: string, { yes }: { yes?: boolean }): Promise<void> {
  return withHost(async (client) => {
    // An open pull request may have been merged since anyone looked.
    await client.call("pr/state", { chat });
    const preview = await client.call("discard/preview", { chat });
    if (!isJsonOutput()) printLines(discardLines(preview));
    if (!yes && !(await confirmPreview("Discard it?"))) return print({ ...preview, applied: false }, () => []);
    const done = await client.call("discard/run", { chat, expect: preview.digest });
    print({ ...done, applied: true }, () => [done.merged ? "Cleaned up." : "Discarded."]);
  });
}
