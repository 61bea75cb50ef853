import { sendWrittenPrompt } from "../prompts/new-prompt.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { BranchReader } from "./branch-reader.ts";
import { MergeQueue } from "./merge-queue.ts";

const loadState = () => import("./state.ts");
const loadActions = () => import("./actions.ts");
const loadDiscard = () => import("./discard.ts");

/** These methods take a workspace's branch to its base, or throw it away. */
export function branchMethods(services: Services) {
  const { journal, chats, workspaces, invalidations } = services;
  const queue = new MergeQueue(services);
  const reader = new BranchReader(services);
  workspaces.onChange(({ root, project }) => {
    // The main checkout and a landing both move a base, which other branches are measured against.
    if (root === project || journal.workspaces.get(root).merge?.commit) invalidations.publish("branch/state");
    else invalidations.publishIn(root, "branch/state");
    invalidations.publish("merge/queue");
  });

  return {
    "branch/state": ({ chat }) => reader.read(chat),
    "workspace/overviews": ({ recheck = false }) => reader.overviews(recheck),
    "branch/draftMessage": async ({ chat }) => ({ message: await (await loadState()).draftMessage(services, chat) }),
    "branch/update": async ({ chat }) => (await loadActions()).update(services, chat),
    "branch/push": async ({ chat, ...options }, caller) => {
      if (options.force || options.base) caller.requireAccess("person");
      return (await loadActions()).push(services, chat, options);
    },
    "branch/finish": async ({ chat }) => (await loadActions()).finish(services, chat),
    "branch/abort": async ({ chat }) => (await loadActions()).abort(services, chat),
    "branch/resolve": async ({ chat, key }, caller) => {
      const text = await (await import("./hand-over.ts")).handOverPrompt(services, chat);
      sendWrittenPrompt(services, { chat, text, key }, caller);
      return chat.public;
    },

    "merge/start": ({ chats: named, ...options }, caller) =>
      queue.add(
        named.map(({ chat, expect }) => ({ chat: chats.get(chat), expect })),
        { ...options, by: caller.actor },
      ),
    "merge/queue": () => queue.list(),
    "merge/wait": ({ id }) => queue.wait(id),
    "merge/cancel": async ({ chat }) => {
      await queue.cancel(await workspaces.of(chat.state));
      return null;
    },

    "discard/preview": async ({ chat }) => (await loadDiscard()).previewDiscard(services, chat),
    "discard/run": async ({ chat, expect }) => (await loadDiscard()).discard(services, chat, expect),
  } satisfies Partial<Handlers>;
}
