import { type UndoSelection, undoOutcome } from "../../protocol/changes.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { planLines } from "../format/changes.ts";
import { printChat } from "../format/chat.ts";
import { isJsonOutput, printLines, warn } from "../output.ts";
import { readPrompt } from "../prompt.ts";

export async function run(
  chat: string,
  item: string,
  argument: string | undefined,
  options: UndoSelection & { undo?: boolean },
): Promise<void> {
  const { pick, pickAll, skip } = options;
  const selection = { pick, pickAll, skip };
  if ((pick || pickAll || skip) && !options.undo)
    throw new Refusal("invalid", "--pick, --pick-all and --skip need --undo.");
  const prompt = argument === undefined ? undefined : await readPrompt(argument);
  await withHost(async (client) => {
    const plan = options.undo
      ? await client.call("changes/preview", { chat, turn: item, onward: true, ...selection })
      : undefined;
    const { tasks } = await client.call("chat/get", { chat });
    const rewound = await client.call("chat/rewind", {
      chat,
      item,
      prompt,
      undo: plan && { ...selection, expect: plan.digest },
    });
    if (tasks.length) warn(`Going back ended background work: ${tasks.map(({ title }) => title).join(", ")}`);
    if (plan && !isJsonOutput()) printLines([...planLines(plan), undoOutcome(plan), ""]);
    printChat(rewound);
  });
}
