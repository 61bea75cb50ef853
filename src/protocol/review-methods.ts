import { z } from "zod";
import { CHANGE_LIMITS, type DiffSummary, type FilePatch, type FileText } from "./changes.ts";
import type { CommitResult } from "./commit.ts";
import { chat, count, method, name, path, stream } from "./method.ts";
import type { PictureInfo } from "./picture.ts";
import { GIT_VIEWS, type GitChanges, type Revert } from "./review.ts";

export const commitMessage = z
  .string()
  .trim()
  .min(1, "The commit message is empty.")
  .max(20_000)
  .regex(/^[^\0]*$/);

const view = z.enum(GIT_VIEWS);
const listedFile = { chat, view, path, version: name };
const side = z.enum(["before", "after"]);

const file = z.strictObject({ path, version: name, hunks: z.array(count).min(1).max(10_000).optional() });
const files = z.array(file).min(1, "Choose at least one file.").max(CHANGE_LIMITS.listedFiles);

/** These review the workspace of a chat from git. Each `version` is one that `review/list` gave, and has to hold still. */
export const REVIEW_METHODS = {
  "review/list": method<GitChanges>("read")({ chat, view }),
  /** An untracked file's patch needs the same role as `file/view`, and so do the whole files below. */
  "review/patch": method<FilePatch>("read")(listedFile),
  "review/diff": method<DiffSummary>("read")({ chat, view, patches: z.boolean(), stream }),
  "review/text": method<FileText>("answer")(listedFile),
  "review/picture": method<PictureInfo>("answer")({ ...listedFile, side, offset: count, stream }),
  /** The files, `head` and `branch` are those of the Uncommitted view. */
  "review/commit": method<CommitResult>("answer")({
    chat,
    files,
    message: commitMessage,
    head: z.string().max(64),
    branch: z.string().max(4096),
  }),
  "review/revert": method<Revert>("person")({ chat, view, files }),
  /** These can still be put back, and the newest comes first. */
  "review/reverts": method<Revert[]>("read")({ chat }),
  "review/restore": method<Revert>("person")({ chat, id: z.uuid() }),
  /** While this is `on`, a change to the workspace's files or branch invalidates what depends on them. */
  "workspace/watch": method<null>("read")({ chat, on: z.boolean() }),
};
