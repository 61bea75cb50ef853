import { attemptLabel, attemptsOf } from "../../protocol/race.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { shortId } from "../format/text.ts";
import { print } from "../output.ts";
import { readPrompt } from "../prompt.ts";
import { suggest } from "../target.ts";
import { type NewChatOptions, newChatParams, warnAboutStart, warnOfAccepted } from "./new.ts";

export async function run(argument: string, options: NewChatOptions & { with: string[]; wait?: boolean }) {
  if (options.agent) throw new Refusal("invalid", "Name each attempt's agent with --with, in place of --agent.");
  const attempts = options.with.map((each) => {
    // A model's name may hold colons of its own.
    const [agent = "", ...model] = each.split(":");
    return { agent, model: model.length ? model.join(":") : undefined };
  });
  const prompt = await readPrompt(argument);
  const chats = await withHost(async (client) => {
    const params = await newChatParams(client, prompt, options);
    const first = await client.call("chat/create", { ...params, attempts });
    warnOfAccepted(params.accept);
    await warnAboutStart(client, first, true);
    return attemptsOf(await client.call("chat/list", {}), first.race);
  });
  if (options.wait)
    return (await import("./wait.ts")).run(
      chats.map(({ id }) => id),
      {},
    );
  print(chats, () => [
    ...chats.map((chat) => `${shortId(chat.id)}  ${attemptLabel(chat)} on ${chat.worktree?.branch}`),
    "",
    `Compare them in the app. To keep one and discard the rest: ${suggest("keep")} CHAT`,
  ]);
}
