import type { EditableFile } from "../../protocol/file-methods.ts";
import { useChoices, useDraft } from "../ui/use-draft.ts";

/** This is a person's unsaved text of a file, with the `base` that they changed. It outlives a reload. */
export function useFileDraft(chat: string, path: string) {
  const name = `file.${path}.${chat}`;
  // The text is stored after a mark, because an emptied file is an edit too.
  const [marked, setMarked] = useDraft(`edit.${name}`);
  const { chosen, choose, clear } = useChoices<EditableFile>(name);
  const base = { text: chosen.text ?? "", version: chosen.version ?? "unknown" };
  const discard = () => {
    setMarked("");
    clear();
  };
  return {
    draft: marked ? { text: marked.slice(1), base } : undefined,
    discard,
    keep(text: string, of: EditableFile) {
      if (text === of.text) return discard();
      if (of.version !== chosen.version) choose(of);
      setMarked(`=${text}`);
    },
  };
}
