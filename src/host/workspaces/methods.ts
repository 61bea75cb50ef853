import type { FileIndex } from "../../workspace/file-index.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { rememberFor } from "../rpc/remember-for.ts";
import { sendPicture } from "../rpc/send-picture.ts";
import { setArchived } from "./archive.ts";
import { followBranches } from "./branch-labels.ts";
import { endUnusedJobs } from "./end-unused.ts";
import { fileMethods } from "./file-methods.ts";
import { listFolder } from "./folders.ts";
import { moveChat } from "./move.ts";
import { pathNow } from "./path-now.ts";
import { startingPoints } from "./starting-points.ts";
import { trustFolder } from "./trust.ts";

/** These methods are about folders, their files and worktrees. */
export function workspaceMethods(services: Services) {
  const { paths, folders, worktrees } = services;
  const recentIndex = rememberFor<FileIndex>(10_000);
  followBranches(services);

  return {
    ...fileMethods(services),
    "folder/list": ({ path }) => listFolder(folders.home, path),
    "folder/inspect": ({ path, agent, account }) => folders.inspect(path, agent, account),
    "folder/trust": async ({ path }) => {
      await trustFolder(services, path);
      services.invalidations.publish("folder/inspect", "agent/commands");
      return null;
    },
    "folder/files": async ({ path, query }) => {
      const folder = await folders.resolve(path);
      const { indexFiles, matchFiles } = await import("../../workspace/file-index.ts");
      return matchFiles(await recentIndex(folder, () => indexFiles(folder)), query);
    },
    "file/view": async ({ chat, path }) =>
      (await import("../../workspace/browse.ts")).view(chat.state.cwd, pathNow(chat.state, path), paths.home),
    "file/picture": async ({ chat, path, offset, stream }) => {
      const { readPicture } = await import("../../workspace/browse.ts");
      return sendPicture(stream, offset, await readPicture(chat.state.cwd, pathNow(chat.state, path), paths.home));
    },

    "project/startingPoints": ({ path }) => startingPoints(services, path),
    "worktree/inspect": ({ chat }) => worktrees.inspect(chat.state),
    "chat/move": (params) => moveChat(services, params).finally(() => endUnusedJobs(services)),
    "chat/archive": async ({ chat, archived, deleteIgnored }, caller) => {
      if (deleteIgnored?.length) caller.requireAccess("answer");
      await setArchived(services, chat, archived, deleteIgnored);
      return chat.public;
    },
  } satisfies Partial<Handlers>;
}
