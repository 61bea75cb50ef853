import {
  type ChangedFile,
  countFiles,
  DOUBTS,
  INCOMPLETE,
  type UndoFile,
  type UndoPlan,
  undoGroups,
  unrecordedWarning,
} from "../../protocol/changes.ts";
import { hasColours, type Lines, styled, type Text } from "../output.ts";
import { diffLines, oneLine, quoted } from "./text.ts";

const LETTERS = { added: "A", modified: "M", deleted: "D", renamed: "R" };
const CONTENTS = { binary: "binary", large: "over 20 MB or unreadable, not kept" };
const ACTIONS = {
  restore: "restore",
  remove: "delete",
  merge: "merge",
  flagged: "leave",
  skipped: "skip",
  conflict: "conflict",
  none: "no change",
};

function nameOf({ path, from }: { path: string; from?: string }): string {
  return (from ? `${from} → ${path}` : path).replace(/[\t\n]/g, (space) => JSON.stringify(space).slice(1, -1));
}

export function fileLine(file: ChangedFile): Text {
  const { status, content, added, removed, modeNote, doubt, undone } = file;
  const size =
    content === "text" ? [styled("green", `+${added}`), " ", styled("red", `-${removed}`)] : CONTENTS[content];
  const notes = [modeNote, undone && "Undone"].flatMap((note) => (note ? styled("dim", `  ${note}`) : []));
  return [
    `${LETTERS[status]} `,
    styled("bold", nameOf(file)),
    "  ",
    size,
    notes,
    doubt ? styled("yellow", `  ! ${DOUBTS[doubt]}`) : "",
  ];
}

export function patchLines(patch: string): Text[] {
  return patch ? diffLines({ path: "", patch: patch.replaceAll("\r\n", "\n") }).slice(1) : [];
}

/** Gives the same as one text, which is several times faster where lines get no colours. */
export function patchText(patch: string): Text[] {
  return hasColours() || !patch ? patchLines(patch) : [patch.replace(/\r\r?\n/g, "\n").replace(/\n$/, "")];
}

export function planLines({ title, files, more, incomplete, unrecorded }: UndoPlan): Lines {
  return [
    styled("bold", oneLine(title)),
    ...undoGroups(files).flatMap(({ command, doubt, files }) => [
      doubt && styled("yellow", command ? `While this ran: ${oneLine(command)}` : `${DOUBTS[doubt]}:`),
      ...files.flatMap(undoLines),
    ]),
    more > 0 && `  and ${countFiles(more)} more`,
    files.some(({ action }) => action === "flagged") &&
      "A file that may hold someone else's work is left alone. `reins undo` takes it with --pick FILE or --pick-all.",
    unrecorded && styled("yellow", oneLine(unrecordedWarning(unrecorded))),
    incomplete && styled("yellow", INCOMPLETE),
  ];
}

function undoLines(file: UndoFile): Text[] {
  const { action, doubt, command, reason, patch = "" } = file;
  const why = reason ?? (command && doubt && DOUBTS[doubt]);
  const label = styled(
    action === "conflict" ? "red" : action === "flagged" ? "yellow" : "dim",
    ACTIONS[action].padEnd(10),
  );
  return [["  ", label, nameOf(file), why ? styled("dim", `  ${why}`) : ""], ...quoted(patchLines(patch))];
}
