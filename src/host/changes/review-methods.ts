import type { Handlers, Services } from "../rpc/handler.ts";
import { sendPicture } from "../rpc/send-picture.ts";
import { WorkspaceWatch } from "./workspace-watch.ts";

/** These methods review a chat's workspace from git. */
export function reviewMethods(services: Services) {
  const { workspaces, invalidations } = services;
  const watch = new WorkspaceWatch(workspaces, services.histories.dataFolder);
  const review = async () => (await import("./git-review.ts")).GitReview.of(services);
  workspaces.onChange(() => invalidations.publish("review/list"));

  return {
    "review/list": async ({ chat, view }, caller) => (await review()).list(chat, view, caller),
    "review/patch": async ({ chat, ...file }, caller) => (await review()).patch(chat, file, caller),
    "review/diff": async ({ chat, ...request }, caller) => (await review()).diff(chat, request, caller),
    "review/text": async ({ chat, ...file }, caller) => (await review()).text(chat, file, caller),
    "review/picture": async ({ chat, stream, offset, ...file }, caller) =>
      sendPicture(stream, offset, await (await review()).picture(chat, file, caller)),
    "review/commit": async ({ chat, ...request }, caller) => (await review()).commit(chat, request, caller),
    "review/revert": async ({ chat, view, files }, caller) => (await review()).revert(chat, view, files, caller),
    "review/reverts": async ({ chat }) => (await review()).reverts(chat),
    "review/restore": async ({ chat, id }, caller) => (await review()).restore(chat, id, caller),

    "workspace/watch": async ({ chat, on }, caller) => {
      // The subscription is made before anything is awaited, so that a quick `on: false` can't overtake it.
      const topic = `workspace ${chat.state.id}`;
      if (!on) {
        caller.unsubscribe(topic);
        return null;
      }
      const looking = workspaces
        .of(chat.state)
        .then((workspace) => (workspace.inRepository ? { workspace, ...watch.look(workspace) } : undefined));
      caller.subscribe(topic, () => () => void looking.then((look) => look?.stop()).catch(() => {}));
      const look = await looking;
      await look?.ready;
      // Something may have changed while nobody looked.
      if (look) workspaces.changed(look.workspace);
      return null;
    },
  } satisfies Partial<Handlers>;
}
