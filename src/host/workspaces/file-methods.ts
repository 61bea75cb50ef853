import type { LiveChat } from "../chats/live-chat.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { pathNow } from "./path-now.ts";

const load = () => import("../../workspace/file-editing.ts");

/** These methods let a person edit a file. */
export function fileMethods({ paths, histories, workspaces, invalidations }: Services) {
  const placeOf = ({ state }: LiveChat, path: string) => ({
    root: state.cwd,
    path: pathNow(state, path),
    dataFolder: paths.home,
  });

  return {
    "file/open": async ({ chat, path }) => (await load()).openForEditing(placeOf(chat, path)),
    "file/save": async ({ chat, path, ...edit }) => {
      const workspace = await workspaces.of(chat.state);
      const { saveEdit } = await load();
      const saved = await saveEdit(placeOf(chat, path), edit, (file, write) => histories.writeAsPerson(file, write));
      workspaces.changed(workspace);
      invalidations.publishIn(workspace.root, "file/view");
      return saved;
    },
  } satisfies Partial<Handlers>;
}
