import { z } from "zod";
import type { FileView, WorktreeState } from "./changes.ts";
import type { FolderInfo, FolderListing } from "./host.ts";
import { chat, count, method, name, path, stream } from "./method.ts";
import type { PictureInfo } from "./picture.ts";
import type { StartingPoints } from "./project-start.ts";

const port = z.int().min(1, "A port is a number from 1 to 65535.").max(65_535);

/** These methods are about the host's folders, files and ports. */
export const WORKSPACE_METHODS = {
  /** Without a path, the home folder. */
  "folder/list": method<FolderListing>("read")({ path: path.optional() }),
  /** The best fuzzy matches among the paths that are not ignored, relative to `path`. */
  "folder/files": method<string[]>("read")({ path, query: z.string().max(256) }),
  "folder/inspect": method<FolderInfo>("read")({ path, agent: name, account: name.optional() }),
  /** Chats in that folder pick up its configuration from their next turn. */
  "folder/trust": method<null>("person")({ path }),
  /** A file or folder in the chat's folder. Not for `watch`, as it reaches what no chat has shown, such as `.env`. */
  "file/view": method<FileView>("answer")({ chat, path: z.string().max(4096) }),
  "file/picture": method<PictureInfo>("answer")({ chat, path, offset: count, stream }),
  "project/startingPoints": method<StartingPoints>("read")({ path }),
  "worktree/inspect": method<WorktreeState | null>("read")({ chat }),

  /** This is refused as `forward/connect` would be, and touches no server. */
  "forward/check": method<null>("person")({ chat, port }),
  /** Joins the stream to a new TCP connection to that port, at the host's own 127.0.0.1 or else ::1. */
  "forward/connect": method<null>("person")({ port, stream }),
};
