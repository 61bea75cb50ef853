import { shortPromptId } from "../../core/chat/short-ids.ts";
import {
  CHANGE_LIMITS,
  type ChangedFile,
  type Changes,
  countFiles,
  type FilePatch,
  INCOMPLETE,
  undoneLabel,
} from "../../protocol/changes.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { GIT_VIEWS, WITHHELD } from "../../protocol/review.ts";
import { withHost } from "../connection.ts";
import { fileLine, patchLines } from "../format/changes.ts";
import { oneLine } from "../format/text.ts";
import { print, styled } from "../output.ts";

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
    async function list(): Promise<Changes> {
      if (!view) return client.call("changes/list", { chat, turn });
      const { files, more } = await client.call("review/list", { chat, view });
      return { files, more, incomplete: false };
    }
    const patchesOf = (files: ChangedFile[]) =>
      view
        ? client.call("review/patches", { chat, view, files: files.map(({ path, version }) => ({ path, version })) })
        : client.call("changes/patches", { chat, turn, files: files.map(({ path, from }) => ({ path, from })) });

    const { files: listed, unavailable, ...rest } = await list();
    if (unavailable) throw new Refusal("unavailable", `Changes are not recorded here. ${unavailable}`);
    const files: (ChangedFile & Partial<FilePatch>)[] = listed;
    const wanted = files.filter(({ content, withheld }) => content === "text" && !withheld && !options.stat);
    while (wanted.length) {
      const patches = await patchesOf(wanted.slice(0, CHANGE_LIMITS.listedFiles));
      for (const [at, file] of wanted.splice(0, patches.length).entries()) Object.assign(file, patches[at]);
    }
    print({ files, ...rest }, () => [
      !files.length && "No files have changed.",
      ...files.flatMap((file) => [
        fileLine(file),
        ...patchLines(file.patch ?? ""),
        file.withheld && !options.stat && styled("dim", WITHHELD),
        file.clipped && styled("dim", "The rest of this diff is too long to show."),
      ]),
      rest.more > 0 && `And ${countFiles(rest.more)} more.`,
      rest.incomplete && styled("yellow", INCOMPLETE),
    ]);
  });
}
