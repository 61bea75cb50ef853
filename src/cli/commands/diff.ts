import { countFiles, INCOMPLETE, undoneLabel } from "../../protocol/changes.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { fileLine, patchLines } from "../format/changes.ts";
import { oneLine, shortId } from "../format/text.ts";
import { print, styled } from "../output.ts";

const AT_ONCE = 4;

export function run(
  chat: string,
  turn: string | undefined,
  options: { stat?: boolean; turns?: boolean },
): Promise<void> {
  return withHost(async (client) => {
    if (options.turns) {
      const turns = await client.call("changes/turns", { chat });
      const lines = turns.map(
        (each) => `${shortId(each.turn)}  ${oneLine(each.title)}${each.undone ? `  (${undoneLabel(each)})` : ""}`,
      );
      return print(turns, () => (lines.length ? lines : ["No turn has changed files."]));
    }
    const { files: listed, unavailable, ...rest } = await client.call("changes/list", { chat, turn });
    if (unavailable) throw new Refusal("unavailable", `Changes are not recorded here. ${unavailable}`);
    const withPatch = async (file: (typeof listed)[number]) => {
      const { path, from, content } = file;
      const isWanted = content === "text" && !options.stat;
      return { ...file, ...(isWanted ? await client.call("changes/patch", { chat, turn, path, from }) : undefined) };
    };
    const files: Awaited<ReturnType<typeof withPatch>>[] = [];
    for (let at = 0; at < listed.length; at += AT_ONCE)
      files.push(...(await Promise.all(listed.slice(at, at + AT_ONCE).map(withPatch))));
    print({ files, ...rest }, () => [
      !files.length && "No files have changed.",
      ...files.flatMap((file) => [
        fileLine(file),
        ...patchLines(file.patch ?? ""),
        file.clipped && styled("dim", "The rest of this diff is too long to show."),
      ]),
      rest.more > 0 && `And ${countFiles(rest.more)} more.`,
      rest.incomplete && styled("yellow", INCOMPLETE),
    ]);
  });
}
