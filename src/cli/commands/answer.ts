import type { Mode } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Answer } from "../../protocol/request.ts";
import { withHost } from "../connection.ts";
import { printChat } from "../format/chat.ts";
import { readPlanText } from "../prompt.ts";

type Options = {
  allow?: boolean;
  remember?: boolean;
  always?: boolean;
  mode?: Mode;
  plan?: string;
  deny?: boolean;
  message?: string;
  choice?: string[];
};

export async function run(chat: string, request: string | undefined, options: Options): Promise<void> {
  const answer = answerFrom(options);
  if (answer.type === "allow" && options.plan !== undefined) answer.plan = await readPlanText(options.plan);
  printChat(await withHost((client) => client.call("chat/answer", { chat, request, answer })));
}

function answerFrom({ allow, remember, always, mode, deny, message, choice }: Options): Answer {
  if (mode === "plan") throw new Refusal("invalid", "To stay in Plan, reject the plan with --deny.");
  if (allow) return { type: "allow", remember: always ? "project" : remember, mode };
  if (deny) return { type: "deny", message };
  if (choice) return { type: "choose", choices: choice.map((text) => [text]) };
  throw new Refusal("invalid", "Give the answer: --allow, --deny or --choice TEXT.");
}
