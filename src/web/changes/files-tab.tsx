import { useComments } from "../review/use-comments.ts";
import { openPanel, type TabProps } from "../side-panel/open-panel.ts";
import { CommentFooter } from "./comment-footer.tsx";
import { FileBrowser } from "./file-browser.tsx";

export default function FilesTab({ chat, target = { path: "" } }: TabProps<"files">) {
  const comments = useComments(`changes.${chat.id}`);
  return (
    <>
      <div key={target.path} className="min-h-0 flex-1 overflow-y-auto">
        <div className="space-y-3 p-3 max-md:px-2">
          <FileBrowser chat={chat} place={target} onPlace={(place) => openPanel("files", place)} comments={comments} />
        </div>
      </div>
      {comments.list.length > 0 && <CommentFooter chat={chat.id} comments={comments} />}
    </>
  );
}
