import { countCommits } from "../../protocol/branch.ts";
import { withHost } from "../connection.ts";
import { conflictLines } from "../format/branch.ts";
import { EXIT, print } from "../output.ts";

export function run(chat: string, options: { continue?: boolean; abort?: boolean }): Promise<void> {
  function report(result: { conflicts: string[] }, success: string): void {
    print(result, () => (result.conflicts.length ? conflictLines(result.conflicts, chat) : [success]));
    if (result.conflicts.length) process.exitCode = EXIT.failed;
  }

  return withHost(async (client) => {
    if (options.abort) {
      const aborted = await client.call("branch/abort", { chat });
      print(aborted, () => [`Aborted. The files as they were until now are in commit ${aborted.saved.slice(0, 7)}.`]);
    } else if (options.continue) report(await client.call("branch/finish", { chat }), "Finished.");
    else {
      const result = await client.call("branch/update", { chat });
      report(result, result.commits ? `Brought in ${countCommits(result.commits)}.` : "The branch is up to date.");
    }
  });
}
