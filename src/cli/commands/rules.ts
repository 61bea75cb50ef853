import type { Client } from "../../client/client.ts";
import { withHost } from "../connection.ts";
import { oneLine } from "../format/text.ts";
import { print } from "../output.ts";
import { folderOnHost } from "../target.ts";

export function run(
  id: string | undefined,
  { revoke, project }: { revoke?: string; project?: boolean },
): Promise<void> {
  return withHost(async (client) => {
    if (id === undefined) return projectRules(client, folderOnHost(undefined), revoke);
    let chat = await client.call("chat/get", { chat: id });
    if (project) return projectRules(client, chat.project?.path ?? chat.cwd, revoke);
    if (revoke !== undefined)
      chat = await client.call("rule/revoke", { chat: chat.id, rule: named(revoke, chat.rules) });
    const more = chat.project?.rules.length ? ["Its project has rules, which --project lists."] : [];
    print(chat.rules, () => [...(chat.rules.length ? numbered(chat.rules) : ["The chat has no rules."]), ...more]);
  });
}

async function projectRules(client: Client, folder: string, revoke: string | undefined): Promise<void> {
  let project = await client.call("project/rules", { path: folder });
  const texts = () => project.rules.map(({ rule }) => rule);
  if (revoke !== undefined) {
    project = await client.call("project/revokeRule", { path: project.path, rule: named(revoke, texts()) });
  }
  const path = oneLine(project.path);
  print(project, () =>
    project.rules.length ? [`Always allowed in ${path}:`, ...numbered(texts())] : [`The project ${path} has no rules.`],
  );
}

/** A rule is given whole, or by its number. */
function named(typed: string, rules: string[]): string {
  return (/^\d+$/.test(typed) && rules[Number(typed) - 1]) || typed;
}

function numbered(rules: string[]): string[] {
  return rules.map((rule, index) => `${index + 1}  ${oneLine(rule)}`);
}
