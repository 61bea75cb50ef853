import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { branchLines } from "../format/branch.ts";
import { print } from "../output.ts";

export function run(chat: string): Promise<void> {
  return withHost(async (client) => {
    // An open pull request may have been merged since anyone looked.
    await client.call("pr/state", { chat });
    const [state, { id, cwd, worktree }] = await Promise.all([
      client.call("branch/state", { chat }),
      client.call("chat/get", { chat }),
    ]);
    if (!state) {
      const archived =
        "This chat's worktree has been removed. `reins archive --undo` brings back one that was archived.";
      throw new Refusal("unavailable", worktree ? archived : `The folder ${cwd} is not in a git repository.`);
    }
    print(state, () => branchLines(state, id));
  });
}
