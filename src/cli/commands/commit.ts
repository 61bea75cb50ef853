import { commitSummary, isUncommitted, needsPicking, rewrittenNote } from "../../protocol/commit.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { print, warn } from "../output.ts";

export function run(
  chat: string,
  named: string[],
  { message, all }: { message: string; all?: boolean },
): Promise<void> {
  if (all && named.length) throw new Refusal("invalid", "Name files or use --all, but not both.");
  return withHost(async (client) => {
    async function commitAll() {
      const { files, more, head, branch } = await client.call("review/list", { chat, view: "uncommitted" });
      if (!files.length) throw new Refusal("conflict", "There is nothing to commit.");
      if (more) throw new Refusal("limit", "Too many files have changed to list. Commit them with git.");
      const shown = files.map(({ path, version }) => ({ path, version }));
      return client.call("review/commit", { chat, message, head, branch, files: shown });
    }

    /** Chooses the files that have something to commit and are not flagged. */
    async function chooseOwn() {
      const { files, more, digest } = await client.call("changes/previewCommit", { chat });
      if (!files.length) {
        const { unavailable } = await client.call("changes/list", { chat });
        throw new Refusal("conflict", unavailable ?? "This chat has changed no files.");
      }
      if (more) throw new Refusal("limit", "The chat has changed too many files to list. Commit them with git.");
      const open = files.filter(isUncommitted);
      if (!open.length)
        throw new Refusal("conflict", "This chat's files have nothing left to commit. Use --all for the rest.");
      const flagged = open.filter(needsPicking).map(({ path }) => path);
      if (flagged.length) warn(`Left out unless named, as they may hold someone else's work: ${flagged.join(", ")}`);
      const paths = open.filter((file) => !needsPicking(file)).map(({ path }) => path);
      if (!paths.length) throw new Refusal("conflict", "Nothing was committed. Name the files to commit.");
      return { paths, expect: digest };
    }

    const made = all
      ? await commitAll()
      : await client.call("changes/commit", {
          chat,
          message,
          ...(named.length ? { paths: named } : await chooseOwn()),
        });
    print(made, () => [commitSummary(made), rewrittenNote(made)]);
  });
}
