import { accountUsage } from "../../protocol/account.ts";
import { usageSentences } from "../../protocol/subscription.ts";
import { withHost } from "../connection.ts";
import { oneLine } from "../format/text.ts";
import { print, styled } from "../output.ts";
import { folderOnHost } from "../target.ts";

export function run({ agent = "claude", cwd, use }: { agent?: string; cwd?: string; use?: string }): Promise<void> {
  return withHost(async (client) => {
    const place = { agent, path: folderOnHost(cwd) };
    const { names, preferred } = await (use === undefined
      ? client.call("account/list", place)
      : client.call("account/prefer", { ...place, account: use }));
    const now = Date.now();
    const usages = accountUsage(await client.call("chat/list", { all: true }), now);
    const accounts = names.map((name) => ({
      name,
      preferred: name === preferred,
      windows: usages.find((usage) => usage.agent === agent.toLowerCase() && usage.account === name)?.windows ?? [],
    }));
    print(accounts, () =>
      accounts.map((account) => [
        `${account.name}${account.preferred ? " (for new chats in this project)" : ""}`,
        styled("dim", oneLine(["", ...usageSentences(account, now)].join("  "))),
      ]),
    );
  });
}
