import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";
import { splitLines } from "../format/text.ts";
import { EXIT, print, styled } from "../output.ts";

export async function run(chat: string, { auto }: { auto?: string | boolean }): Promise<void> {
  if (auto !== undefined) {
    const check = auto === false ? null : { command: auto === true ? undefined : auto };
    return printChat(await withHost((client) => client.call("chat/setCheck", { chat, check })));
  }
  const result = await withHost((client) => client.call("check/run", { chat }));
  const { passed, exitCode, output, treeChanged } = result;
  const failed = exitCode === null ? "The check did not finish." : `The check failed with exit code ${exitCode}.`;
  print(result, () => [
    ...(output ? splitLines(output) : []),
    passed ? styled("green", "The check passed.") : styled("red", failed),
    treeChanged && "Files that git does not ignore changed while it ran, so the result is stale already.",
  ]);
  if (!passed) process.exitCode = EXIT.failed;
}
