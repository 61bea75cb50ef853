import { useMay } from "../connection/role.ts";
import { useComments } from "../review/use-comments.ts";
import { openPanel, type TabProps } from "../side-panel/open-panel.ts";
import { Tabs } from "../ui/tabs.tsx";
import { useChangedTurns } from "./changed-turns.ts";
import { CommentFooter } from "./comment-footer.tsx";
import { GitView } from "./git-view.tsx";
import { openReview, type ReviewView } from "./open-review.ts";
import { TurnsView } from "./turns-view.tsx";

const VIEWS: [ReviewView, string][] = [
  ["branch", "Branch"],
  ["uncommitted", "Uncommitted"],
  ["turns", "Turns"],
];

export default function ChangesTab({ chat, target = {} }: TabProps<"changes">) {
  const turns = useChangedTurns();
  const mayAct = useMay("answer");
  const mayEdit = useMay("person");
  const comments = useComments(`changes.${chat.id}`);
  const { turn, view = chat.worktree && !turn ? "branch" : "turns" } = target;
  const shared = {
    chat,
    picker: <Tabs label="Compare" options={VIEWS} value={view} onPick={(view) => openReview({ view })} />,
    footer: mayAct && comments.list.length > 0 ? <CommentFooter chat={chat.id} comments={comments} /> : undefined,
    opensCommit: !!target.commit && mayAct,
    comments: mayAct ? comments : undefined,
    onBrowse: mayAct ? (path: string) => openPanel("files", { path }) : undefined,
    onEdit: mayEdit
      ? (path: string, line?: number) => openPanel("files", { path, line, editFrom: "changes" })
      : undefined,
  };
  return view === "turns" ? <TurnsView {...shared} turns={turns} turn={turn} /> : <GitView {...shared} view={view} />;
}
