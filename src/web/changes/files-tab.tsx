import { useMay } from "../connection/role.ts";
import { useFileDraft } from "../editor/file-draft.ts";
import { useComments } from "../review/use-comments.ts";
import { openPanel, type TabProps } from "../side-panel/open-panel.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { CommentFooter } from "./comment-footer.tsx";
import { FileBrowser } from "./file-browser.tsx";

const FileEditor = onDemand(() => import("../editor/file-editor.tsx"));

export default function FilesTab({ chat, target = { path: "" } }: TabProps<"files">) {
  const comments = useComments(`changes.${chat.id}`);
  const mayEdit = useMay("person");
  const { editFrom, ...place } = target;
  const { path, line } = place;
  const { draft } = useFileDraft(chat.id, path);
  if (editFrom && mayEdit) {
    const done = () => {
      openPanel("files", place);
      openPanel(editFrom);
    };
    return <FileEditor key={path} chat={chat.id} path={path} line={line} onDone={done} />;
  }

  return (
    <>
      <div key={path} className="min-h-0 flex-1 overflow-y-auto">
        <div className="space-y-3 p-3 max-md:px-2">
          <FileBrowser
            chat={chat}
            place={place}
            onPlace={(place) => openPanel("files", place)}
            onEdit={mayEdit ? () => openPanel("files", { ...place, editFrom: "files" }) : undefined}
            hasDraft={!!draft}
            comments={comments}
          />
        </div>
      </div>
      {comments.list.length > 0 && <CommentFooter chat={chat.id} comments={comments} />}
    </>
  );
}
