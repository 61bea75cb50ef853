import { shortPromptId } from "../core/chat/short-ids.ts";
import { countFiles, type UndoSelection, undoOutcome } from "../protocol/changes.ts";
import { confirmPreview } from "./confirm.ts";
import { withHost } from "./connection.ts";
import { planLines } from "./format/changes.ts";
import { shortId } from "./format/text.ts";
import { EXIT, print, warn } from "./output.ts";
import { suggest } from "./target.ts";

type Choice = UndoSelection & { chat: string; turn?: string; redo?: boolean };

/** Undo and redo. Without `yes` it shows the preview, and goes on only if a person at a terminal agrees. */
export function reverse(choice: Choice, yes?: boolean): Promise<void> {
  const [verb, opposite] = choice.redo ? ["Redo", "undo"] : ["Undo", "redo"];
  return withHost(async (client) => {
    const preview = yes ? undefined : await client.call("changes/preview", choice);
    if (preview) {
      print({ ...preview, applied: false }, () => planLines(preview));
      if (!preview.writes)
        return warn(
          `There is nothing to ${verb.toLowerCase()}${preview.left ? " among the files that are included" : ""}.`,
        );
      if (!(await confirmPreview(`${verb} the changes to ${countFiles(preview.writes)}?`))) return;
    }
    const done = await client.call("changes/undo", {
      ...choice,
      turn: preview?.turn ?? choice.turn,
      expect: preview?.digest,
    });
    const back = `${suggest(opposite)} ${shortId(choice.chat)} ${shortPromptId(done.turn)}`;
    print({ ...done, applied: true }, () => [
      ...(preview?.conflicts === done.conflicts ? [] : planLines(done)),
      done.writes ? `${undoOutcome(done, choice.redo)} To go back: ${back}` : "Nothing was changed.",
    ]);
    if (!done.conflicts) return;
    warn(`Left alone because of a conflict: ${countFiles(done.conflicts)}.`);
    process.exitCode = EXIT.failed;
  });
}
