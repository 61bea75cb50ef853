import { canAsk, confirm } from "../confirm.ts";
import { withHost } from "../connection.ts";
import { discardLines } from "../format/branch.ts";
import { isJsonOutput, print, printLines, warn } from "../output.ts";

export function run(chat: string, { yes }: { yes?: boolean }): Promise<void> {
  return withHost(async (client) => {
    // An open pull request may have been merged since anyone looked.
    await client.call("pr/state", { chat });
    const preview = await client.call("discard/preview", { chat });
    if (!isJsonOutput()) printLines(discardLines(preview));
    if (!yes && !canAsk()) {
      print({ ...preview, applied: false }, () => []);
      return warn("This is a preview, and nothing was changed. Add --yes to go ahead.");
    }
    if (!yes && !(await confirm("Discard it?"))) return printLines(["Nothing was changed."]);
    const done = await client.call("discard/run", { chat, expect: preview.digest });
    print({ ...done, applied: true }, () => [done.merged ? "Cleaned up." : "Discarded."]);
  });
}
