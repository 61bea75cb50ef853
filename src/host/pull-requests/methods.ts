import { isOpen } from "../../protocol/pull-request.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import { sendWrittenPrompt } from "../prompts/new-prompt.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { PullRequests } from "./pull-requests.ts";

/** These methods are about the pull request of a chat's workspace. */
export function pullRequestMethods(services: Services) {
  const { workspaces, invalidations } = services;
  workspaces.onChange(() => invalidations.publish("pr/get"));
  let loaded: Promise<PullRequests> | undefined;

  async function open(chat: LiveChat) {
    loaded ??= import("./pull-requests.ts").then(({ PullRequests }) => new PullRequests(services));
    return { requests: await loaded, workspace: await workspaces.of(chat.state) };
  }

  return {
    "pr/state": async ({ chat }) => {
      const { requests, workspace } = await open(chat);
      return requests.state(workspace);
    },
    "pr/get": async ({ chat, fresh }) => {
      const { requests, workspace } = await open(chat);
      return requests.view(workspace, fresh);
    },
    "pr/create": async ({ chat, ...text }) => {
      const { requests, workspace } = await open(chat);
      const { push } = await import("../branches/actions.ts");
      const { isNew, ...made } = await requests.create(workspace, text, () => push(services, chat));
      if (isNew && made.pr) appendNotice(chat, { text: `Opened pull request #${made.pr.number}`, detail: made.pr.url });
      return made;
    },
    "pr/ready": async ({ chat }) => {
      const { requests, workspace } = await open(chat);
      return requests.markReady(workspace);
    },
    "pr/sendChecks": async ({ chat, key }, caller) => {
      const { requests, workspace } = await open(chat);
      const text = await requests.checksPrompt(workspace);
      return { promptId: sendWrittenPrompt(services, { chat, text, key }, caller) };
    },
    "pr/sendComments": async ({ chat, key, ids }, caller) => {
      const { requests, workspace } = await open(chat);
      const text = await requests.commentsPrompt(workspace, ids);
      return { promptId: sendWrittenPrompt(services, { chat, text, key }, caller) };
    },
    "pr/merge": async ({ chat, ...shown }, caller) => {
      const { requests, workspace } = await open(chat);
      const pr = await requests.merge(workspace, shown);
      const done = isOpen(pr) ? "put in GitHub's merge queue" : `merged into ${pr.base}`;
      appendNotice(chat, { text: `Pull request #${pr.number} was ${done} by ${caller.actor.name}`, detail: pr.url });
      return pr;
    },
  } satisfies Partial<Handlers>;
}
