import { useState } from "react";
import type { ChangedFile, FilePatch } from "../../protocol/changes.ts";
import type { GitView } from "../../protocol/review.ts";
import { useCustomQuery } from "../connection/use-query.ts";

/** A diff comes from a chat's recorded turns, or from git. */
export type DiffSource = { chat: string; turn?: string } | { chat: string; view: GitView };

/** A patch comes with the file that it is of, so that an action on its lines names the version that was shown. */
export type ShownPatch = FilePatch & { file: ChangedFile };

/** Keeps the patch of a file's earlier version until the new one has come, so that the reader's place stays. */
export function usePatch(source: DiffSource, file: ChangedFile, isWanted: boolean) {
  const { path, from, version } = file;
  const { value, error } = useCustomQuery(
    "view" in source ? "review/patch" : "changes/patch",
    isWanted ? { ...source, path, from, version, shown: true } : undefined,
    async (client): Promise<ShownPatch> => ({
      ...(await ("view" in source
        ? client.call("review/patch", { ...source, path, version })
        : client.call("changes/patch", { ...source, path, from }))),
      file,
    }),
  );
  const [last, setLast] = useState(value);
  if (value && value !== last) setLast(value);
  return { shown: isWanted ? (value ?? last) : undefined, error };
}

/** Reads the whole of a changed file as it became, for the lines between its hunks. */
export function useWholeText(source: DiffSource, { path, version }: ChangedFile, isWanted: boolean) {
  return useCustomQuery(
    "view" in source ? "review/text" : "changes/text",
    isWanted ? { ...source, path, version } : undefined,
    (client) =>
      "view" in source
        ? client.call("review/text", { ...source, path, version })
        : client.call("changes/text", { ...source, path }),
  );
}
