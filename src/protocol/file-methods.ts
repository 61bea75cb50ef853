import { z } from "zod";
import { CHANGE_LIMITS } from "./changes.ts";
import { chat, method, name, path } from "./method.ts";

/** The text has no byte order mark, and `\n` for every line end. `version` names the file's exact bytes. */
export type EditableFile = { text: string; version: string };

export const TOO_LARGE_TO_EDIT = `over the limit of ${CHANGE_LIMITS.shownBytes / 1000} kB for editing`;

/** These methods edit a UTF-8 text file in the chat's folder. */
export const FILE_METHODS = {
  "file/open": method<EditableFile>("person")({ chat, path }),
  /** This is refused with `conflict` if the file is no longer at `version`. It keeps all but the text as it was. */
  "file/save": method<EditableFile>("person")({
    chat,
    path,
    version: name,
    text: z.string().max(CHANGE_LIMITS.shownBytes, `The text is ${TOO_LARGE_TO_EDIT}.`),
  }),
};
