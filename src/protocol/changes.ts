/** Why a change that was made during a turn may not be that turn's. */
export type Doubt =
  "command" | "appeared" | "git" | "between" | "shared" | "person" | "unwatched" | "branch" | "existed" | "unproven";

export const DOUBTS: Record<Doubt, string> = {
  command: "Changed while a command ran, perhaps by someone else",
  appeared: "Appeared while a command ran",
  git: "Changed while git was bringing in content",
  unproven: "Recorded by an earlier Reins, which did not check who changed it",
  between: "Changed outside this chat's tool calls",
  shared: "Changed while another chat ran a tool in this folder",
  person: "Changed while your own command ran",
  unwatched: "Changed while Reins could not watch the agent's calls",
  branch: "Changed by a switch of branch",
  existed: "May have existed before, ignored or somewhere else",
};

export const INCOMPLETE = "Reins could not record all of this, so some changes may be missing.";

/** Paths are relative to the chat's folder, with forward slashes. */
export type ChangedFile = {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The earlier path of a renamed file. */
  from?: string;
  /** Differs whenever its diff does. */
  version: string;
  added: number;
  removed: number;
  /** A `large` file, or one that can't be read, is not kept: it has no diff and no undo. */
  content: "text" | "binary" | "large";
  /** Such as "Made executable". */
  modeNote?: string;
  doubt?: Doubt;
  undone?: boolean;
  /** This is an untracked file, whose content the caller may not read. */
  withheld?: boolean;
};

/**
 * `turn` is the id of its prompt. `files` and `undone` count paths, of which a rename has two.
 * Of the `undone` files, `cutShort` are those whose undo or redo did not get to its end.
 */
export type ChangedTurn = { turn: string; title: string; at: number; files: number; undone: number; cutShort: number };

export type Changes = {
  files: ChangedFile[];
  /** How many more there are than a list holds. */
  more: number;
  incomplete: boolean;
  /** Why nothing is recorded in this folder. */
  unavailable?: string;
};

/** Hunks, with no header. */
export type FilePatch = { patch: string; clipped: boolean };

/** A file that is not text, or is withheld, has no patch. */
export type FileDiff = ChangedFile & Partial<FilePatch>;

/** This is the answer of a method that streams all the files, in lists of `FileDiff`. */
export type DiffSummary = Omit<Changes, "files">;

/** This is a changed file as it became. */
export type FileText = { text: string; clipped: boolean };

/** Which files an undo takes besides those that are provably the turn's, and which it leaves. `skip` wins. */
export type UndoSelection = { pick?: string[]; pickAll?: boolean; skip?: string[] };

export type UndoFile = Pick<ChangedFile, "path" | "from" | "doubt"> & {
  /** `merge` keeps what was changed since. `flagged` is left alone unless picked, and `skipped` and `conflict` always. */
  action: "restore" | "remove" | "merge" | "flagged" | "skipped" | "conflict" | "none";
  /** The command that was running when a file with a `doubt` changed. */
  command?: string;
  /** For a conflict: its cause, and what has changed in the file since. */
  reason?: string;
  patch?: string;
};

/** `digest` stands for exactly what would be written. */
export type UndoPlan = {
  turn: string;
  title: string;
  files: UndoFile[];
  more: number;
  /** How many files are written or removed, and how many are in conflict. */
  writes: number;
  conflicts: number;
  /** How many files are left because they are flagged or skipped. */
  left: number;
  incomplete: boolean;
  /** Edit calls wrote these too, but they are ignored by git or lie outside the chat's folder. */
  unrecorded?: string[];
  digest: string;
};

export type FolderEntry = { name: string; kind: "folder" | "file" | "other" };

export type FileView =
  | { kind: "folder"; entries: FolderEntry[]; clipped: boolean }
  | { kind: "text"; text: string; size: number; clipped: boolean }
  | { kind: "binary"; size: number };

/** `source` is the folder that the first chat in it was started from. */
export type Worktree = { path: string; branch: string; source: string };

export type WorktreeState = {
  /** An `archived` one comes back with its chat. A `missing` one was removed outside Reins. */
  state: "present" | "archived" | "missing";
  /** Why archiving would leave it where it is. */
  keptBecause?: string;
  /** What git ignores there, and removing it would delete. */
  ignored: string[];
  /** Its repository is no longer at `source`, so git does not work in it. */
  lostRepository?: boolean;
};

export const CHANGE_LIMITS = {
  fileBytes: 20 * 2 ** 20,
  files: 200_000,
  /** What one snapshot may add to the store. */
  snapshotBytes: 2 * 2 ** 30,
  listedFiles: 2_000,
  shownBytes: 500_000,
} as const;

export function isWritten({ action }: UndoFile): boolean {
  return action === "restore" || action === "remove" || action === "merge";
}

/** Says how much of a turn is undone, if any of it is. */
export function undoneLabel({ files, undone, cutShort }: ChangedTurn): "undone" | "partly undone" | undefined {
  if (!undone) return undefined;
  return undone - cutShort < files ? "partly undone" : "undone";
}

/** Says what an undo or a redo did, and what it left. */
export function undoOutcome({ writes, conflicts, left }: UndoPlan, redo?: boolean): string {
  const rest = [left && `${countFiles(left)} not included`, conflicts && `${countFiles(conflicts)} in conflict`].filter(
    Boolean,
  );
  return `${redo ? "Redid" : "Undid"} the changes to ${countFiles(writes)}.${rest.length ? ` Left alone: ${rest.join(", ")}.` : ""}`;
}

export function unrecordedWarning(paths: string[]): string {
  const named = `${paths.slice(0, 10).join(", ")}${paths.length > 10 ? ", …" : ""}`;
  return `Undo can't take back the edits to ${named}. It covers nothing that git ignores or that lies outside this folder.`;
}

/** Sorts a plan's files into the turn's own, which come first under no heading, and the rest by command or by doubt. */
export function undoGroups(files: UndoFile[]): { command?: string; doubt?: Doubt; files: UndoFile[] }[] {
  const groups = new Map<string, ReturnType<typeof undoGroups>[number]>([["", { files: [] }]]);
  for (const file of files) {
    const { command, doubt } = file;
    const key = doubt ? (command ? `$ ${command}` : doubt) : "";
    const group = groups.get(key) ?? { command, doubt, files: [] };
    groups.set(key, group);
    group.files.push(file);
  }
  return [...groups.values()].filter((group) => group.files.length);
}

export function countFiles(count: number): string {
  return `${count.toLocaleString("en")} ${count === 1 ? "file" : "files"}`;
}
