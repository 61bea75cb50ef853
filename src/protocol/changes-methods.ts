import { z } from "zod";
import type { ChangedTurn, Changes, DiffSummary, FilePatch, FileText, UndoPlan } from "./changes.ts";
import type { CommitPreview, CommitResult } from "./commit.ts";
import { chat, count, method, name, path, stream } from "./method.ts";
import { paths, undoSelection } from "./params.ts";
import type { PictureInfo } from "./picture.ts";
import { commitMessage } from "./review-methods.ts";

/** `turn` is a prompt, or any item of its turn; without it, the last turn. */
const reversal = { chat, turn: name.optional(), redo: z.boolean().optional(), ...undoSelection };

/** These methods show, undo and commit what a chat's turns have changed. */
export const CHANGES_METHODS = {
  /** The turns that changed files, oldest first. */
  "changes/turns": method<ChangedTurn[]>("read")({ chat }),
  /** Without `turn`, what stands of the whole chat's. */
  "changes/list": method<Changes>("read")({ chat, turn: name.optional() }),
  "changes/patch": method<FilePatch>("read")({ chat, turn: name.optional(), path, from: path.optional() }),
  "changes/diff": method<DiffSummary>("read")({ chat, turn: name.optional(), patches: z.boolean(), stream }),
  /** These two give a whole file and no diff, so they need the same role as `file/view`. */
  "changes/text": method<FileText>("answer")({ chat, turn: name.optional(), path }),
  "changes/picture": method<PictureInfo>("answer")({
    chat,
    turn: name.optional(),
    path,
    side: z.enum(["before", "after"]),
    offset: count,
    stream,
  }),
  /** With `onward`, of the later turns too, as a rewind undoes them. */
  "changes/preview": method<UndoPlan>("answer")({ ...reversal, onward: z.boolean().optional() }),
  /** Refused if `expect`, a preview's digest, no longer holds. */
  "changes/undo": method<UndoPlan>("answer")({ ...reversal, expect: name.optional() }),
  "changes/previewCommit": method<CommitPreview>("answer")({ chat, turn: name.optional() }),
  /** This is refused if `expect`, a preview's digest, no longer holds. */
  "changes/commit": method<CommitResult>("answer")({
    chat,
    turn: name.optional(),
    expect: name.optional(),
    message: commitMessage,
    paths: paths.min(1, "Choose the files to commit."),
  }),
};
