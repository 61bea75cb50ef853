import { AppWindow, FileDiff, Folder, type LucideIcon, Server, SquareTerminal } from "lucide-react";
import type { ComponentType } from "react";
import { type Access, may } from "../../protocol/access.ts";
import { useRole } from "../connection/role.ts";
import { onDemand } from "../ui/on-demand.tsx";
import type { TabId, TabProps } from "./open-panel.ts";

type Tab<Id extends TabId> = {
  name: string;
  /** The panel has this name while it shows the tab, in place of `name`. */
  title?: string;
  Icon: LucideIcon;
  needs: Access;
  View: ComponentType<TabProps<Id>> & { preload(): void };
};

/** The side panel and the chat's menu list the tabs in this order. */
export const TABS: { [Id in TabId]: Tab<Id> } = {
  changes: {
    name: "Changes",
    title: "Review",
    Icon: FileDiff,
    needs: "read",
    View: onDemand(() => import("../changes/changes-tab.tsx")),
  },
  files: {
    name: "Files",
    title: "Review",
    Icon: Folder,
    needs: "answer",
    View: onDemand(() => import("../changes/files-tab.tsx")),
  },
  shell: {
    name: "Shell",
    Icon: SquareTerminal,
    needs: "person",
    View: onDemand(() => import("../shells/shell-tab.tsx")),
  },
  servers: {
    name: "Servers",
    Icon: Server,
    needs: "person",
    View: onDemand(() => import("../dev-servers/servers-tab.tsx")),
  },
  preview: {
    name: "Preview",
    Icon: AppWindow,
    needs: "person",
    View: onDemand(() => import("../preview/preview-tab.tsx")),
  },
};

/** Returns the tabs that this device's role allows. */
export function useTabs(): TabId[] {
  const role = useRole();
  return (Object.keys(TABS) as TabId[]).filter((id) => may(role, TABS[id].needs));
}
