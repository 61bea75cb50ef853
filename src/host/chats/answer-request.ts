import { launchPlace } from "../../core/chat/launch-spec.ts";
import { describeOutcome } from "../../core/chat/requests.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Chat } from "../../protocol/chat.ts";
import { requestItemId } from "../../protocol/item.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Request } from "../../protocol/request.ts";
import type { Caller } from "../rpc/caller.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";
import { receiptFor } from "../rpc/receipts.ts";
import { grantInProject, projectPath, readProject } from "../rules/projects.ts";
import type { LiveChat } from "./live-chat.ts";

export async function answerRequest(
  services: Services,
  { chat, key, answer, ...params }: HandlerParams<"chat/answer">,
  caller: Caller,
): Promise<Chat> {
  const { journal, agents } = services;
  const isForProject = answer.type === "allow" && answer.remember === "project";
  if (isForProject) caller.requireAccess("person");
  const path = isForProject ? await projectPath(launchPlace(chat.state).cwd) : undefined;
  const { receipt, earlier } = receiptFor(journal, chat, "answer", key);
  if (earlier !== undefined) return chat.public;
  const request = findRequest(journal, chat, params.request);
  if (request.kind === "plan" && answer.type === "allow") {
    await agents.requireMode(chat.state.agent, answer.mode ?? chat.state.level);
    // This very answer may have come again meanwhile, or someone else's.
    if (receiptFor(journal, chat, "answer", key).earlier !== undefined) return chat.public;
    findRequest(journal, chat, request.id);
  }
  const { agent } = chat.state;
  if (path) void chat.dispatch({ type: "project", project: readProject(journal, path, agent) });
  const answered = chat.dispatch({ type: "answer", requestId: request.id, answer, by: caller.actor }, receipt);
  const { project } = chat.state;
  const [refused] = await Promise.all([
    answered,
    path && project && grantInProject(services, agent, project, caller.actor),
  ]);
  if (refused) throw new Refusal("unavailable", `The answer counts, but the agent did not confirm it: ${refused}`);
  return chat.public;
}

function findRequest(journal: Journal, chat: LiveChat, named: string | undefined): Request {
  const { id, requests } = chat.public;
  const [request, another] = requests.filter((open) => named === undefined || open.id.startsWith(named));
  const exact = requests.find((open) => open.id === named || requestItemId(open.id) === named);
  if (exact) return exact;
  if (another) {
    const listed = requests.map((open) => `${open.id} (${open.title})`).join(", ");
    throw new Refusal("invalid", `${requests.length} requests are open. Name one of: ${listed}.`);
  }
  if (request) return request;
  const closed = named ? journal.timeline.get(id, requestItemId(named)) : journal.timeline.last(id, "request");
  const outcome = closed?.kind === "request" ? closed.outcome : undefined;
  if (outcome) throw new Refusal("conflict", `${named ? "" : "No request is open. "}${describeOutcome(outcome)}`);
  throw new Refusal("not-found", named ? `The chat has no request "${named}".` : "No request is open.");
}
