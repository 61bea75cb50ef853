import { Check, ChevronRight } from "lucide-react";
import { useMemo } from "react";
import type { ChangedFile } from "../../protocol/changes.ts";
import { Counts, FileName } from "./file-card.tsx";
import { type TreeNode, treeOf } from "./tree.ts";

const ROW =
  "flex min-h-7 w-full cursor-pointer items-center gap-1.5 rounded-md px-1.5 text-left -outline-offset-2 hover:bg-wash pointer-coarse:min-h-11";

type Actions = { isViewed(file: ChangedFile): boolean; onPick(file: ChangedFile): void };

export function FileTree({ files, ...actions }: Actions & { files: ChangedFile[] }) {
  const nodes = useMemo(() => treeOf(files), [files]);
  return (
    <nav aria-label="Changed files" className="p-1.5 text-sm">
      <Nodes nodes={nodes} {...actions} />
    </nav>
  );
}

function Nodes({ nodes, ...actions }: Actions & { nodes: TreeNode<ChangedFile>[] }) {
  return nodes.map((node) =>
    "children" in node ? (
      <details key={`${node.name}/`} open className="open:[&>summary>svg]:rotate-90">
        <summary className={`${ROW} text-muted`}>
          <ChevronRight className="size-3.5 shrink-0 transition" />
          <span className="truncate">
            <FileName path={node.name} />
          </span>
        </summary>
        <div className="pl-3">
          <Nodes nodes={node.children} {...actions} />
        </div>
      </details>
    ) : (
      <button
        key={node.name}
        type="button"
        title={node.file.path}
        onClick={() => actions.onPick(node.file)}
        className={ROW}
      >
        <span className="w-3.5 shrink-0">
          {actions.isViewed(node.file) && <Check aria-label="Viewed" className="size-3.5 text-ok" />}
        </span>
        <span className={`min-w-0 flex-1 truncate ${node.file.status === "deleted" ? "line-through" : ""}`}>
          <FileName path={node.name} />
        </span>
        <Counts {...node.file} />
      </button>
    ),
  );
}
