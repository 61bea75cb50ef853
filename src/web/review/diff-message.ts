import type { Client } from "../../client/client.ts";
import { placeInFile } from "../changes/lines.ts";
import { type Comment, commentsMessage } from "./comments.ts";

/** The message for comments on files. Each names its line as it is on disk now, which is where the agent will look. */
export async function diffMessage(client: Client, chat: string, comments: Comment[]): Promise<string> {
  const paths = [...new Set(comments.map(({ order: [path] }) => path))];
  const placed = await Promise.all(
    paths.map(async (path) => {
      const view = await client.call("file/view", { chat, path }).catch(() => undefined);
      const text = view?.kind === "text" && !view.clipped ? view.text : undefined;
      return (
        comments
          .filter(({ order }) => order[0] === path)
          // A reviewer may name a line that the file never had, and its own words for the place are then kept.
          .map((comment) =>
            comment.from && !comment.neighbours ? comment : { ...comment, ...placeInFile(comment, text) },
          )
      );
    }),
  );
  return commentsMessage("I have reviewed the files. Please address these comments.", placed.flat());
}
