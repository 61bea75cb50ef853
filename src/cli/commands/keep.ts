import { confirmPreview } from "../confirm.ts";
import { withHost } from "../connection.ts";
import { discardLines } from "../format/branch.ts";
import { isJsonOutput, print, printLines } from "../output.ts";

export function run(chat: string, { yes }: { yes?: boolean }): Promise<void> {
  return withHost(async (client) => {
    const preview = await client.call("race/previewKeep", { chat });
    if (!preview.discards.length) return print({ ...preview, applied: !!yes }, () => ["No other attempt is left."]);
    if (!isJsonOutput()) {
      printLines([
        `${preview.label} is kept.`,
        ...preview.discards.flatMap((each) => [
          "",
          `${each.label} is ${each.stops ? "stopped and " : ""}discarded.`,
          ...discardLines(each),
        ]),
      ]);
    }
    if (!yes && !(await confirmPreview("Discard the others?"))) return print({ ...preview, applied: false }, () => []);
    const done = await client.call("race/keep", { chat, expect: preview.digest });
    print({ ...done, applied: true }, () => ["", "Discarded the others."]);
  });
}
