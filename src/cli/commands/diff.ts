import { shortPromptId } from "../../core/chat/short-ids.ts";
import { countFiles, type FileDiff, INCOMPLETE, undoneLabel } from "../../protocol/changes.ts";
import { readValues } from "../../protocol/json-stream.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { GIT_VIEWS, WITHHELD } from "../../protocol/review.ts";
import { withHost } from "../connection.ts";
import { fileLine, patchText } from "../format/changes.ts";
import { oneLine } from "../format/text.ts";
import { isJsonOutput, isOutputRead, type Lines, print, printLines, styled, write } from "../output.ts";

export function run(
  chat: string,
  turn: string | undefined,
  options: { stat?: boolean; turns?: boolean; uncommitted?: boolean; branch?: boolean },
): Promise<void> {
  const [view, other] = GIT_VIEWS.filter((each) => options[each]);
  if (view && (other || turn || options.turns)) {
    throw new Refusal("invalid", "Use only one of --uncommitted, --branch, --turns and ITEM.");
  }
  return withHost(async (client) => {
    if (options.turns) {
      const turns = await client.call("changes/turns", { chat });
      const lines = turns.map(
        (each) => `${shortPromptId(each.turn)}  ${oneLine(each.title)}${each.undone ? `  (${undoneLabel(each)})` : ""}`,
      );
      return print(turns, () => (lines.length ? lines : ["No turn has changed files."]));
    }
    const patches = !options.stat;
    const { result, stream } = await (view
      ? client.open("review/diff", { chat, view, patches })
      : client.open("changes/diff", { chat, turn, patches }));
    const { unavailable, ...summary } = result;
    if (unavailable) throw new Refusal("unavailable", `Changes are not recorded here. ${unavailable}`);
    const json = isJsonOutput();
    let count = 0;
    if (json) write('{"files":[');
    for await (const files of readValues<FileDiff[]>(stream)) {
      if (json) write((count ? "," : "") + JSON.stringify(files).slice(1, -1));
      else printLines(files.flatMap((file) => linesOf(file, patches)));
      count += files.length;
      if (!(await isOutputRead())) return;
    }
    if (json) return write(`],${JSON.stringify(summary).slice(1)}\n`);
    printLines([
      !count && "No files have changed.",
      summary.more > 0 && `And ${countFiles(summary.more)} more.`,
      summary.incomplete && styled("yellow", INCOMPLETE),
    ]);
  });
}

function linesOf(file: FileDiff, patches: boolean): Lines {
  return [
    fileLine(file),
    ...patchText(file.patch ?? ""),
    file.withheld && patches && styled("dim", WITHHELD),
    file.clipped && styled("dim", "The rest of this diff is too long to show."),
  ];
}
