import { GitBranch } from "lucide-react";
import type { StartingPoints } from "../../protocol/project-start.ts";
import { withTilde } from "../text/paths.ts";
import { Picker } from "../ui/picker.tsx";

type Props = { points: StartingPoints; home: string; onPath(path: string): void };

/** Offers the project's checkouts that exist already, whoever made them. */
export function WorkspacePicker({ points: { root, workspaces }, home, onPath }: Props) {
  if (workspaces.length < 2) return null;
  const options = workspaces.map(({ path, branch }) => ({
    value: path,
    name: branch ?? "No branch",
    line: withTilde(home, path),
  }));
  return (
    <Picker
      label="Workspace"
      icon={<GitBranch className="size-3.5 shrink-0" />}
      value={root}
      fallback="This folder"
      options={options}
      onPick={(path) => path !== root && onPath(withTilde(home, path))}
    />
  );
}
