import type { AgentOption } from "../../protocol/host.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { withHost } from "../connection.ts";
import { oneLine } from "../format/text.ts";
import { print, styled, type Text } from "../output.ts";

export async function run(chat: string, option: string | undefined, value: string | undefined): Promise<void> {
  if (option !== undefined && value === undefined) {
    throw new Refusal("invalid", `Give a value for "${option}". \`reins option CHAT\` lists them.`);
  }
  const options = await withHost(async (client) => {
    const now = await (option === undefined || value === undefined
      ? client.call("chat/get", { chat })
      : client.call("chat/configure", { chat, option: { id: option, value } }));
    return now.options ?? (await client.call("agent/details", { agent: now.agent })).options ?? [];
  });
  print(options, () => (options.length ? options.map(optionLine) : ["The chat's agent has no other options."]));
}

function optionLine({ id, name, value, choices }: AgentOption): Text {
  const values = choices.map((choice) => choice.value).join(", ");
  return [`${oneLine(id)}  `, styled("bold", oneLine(value)), "  ", styled("dim", oneLine(`${name}: ${values}`))];
}
