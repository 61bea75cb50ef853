import type { ComponentType } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { Tabs } from "../ui/tabs.tsx";
import { closePanel, openPanel, type TabId, type TabProps, type TabTargets } from "./open-panel.ts";
import { PanelFrame } from "./panel-frame.tsx";
import { TABS, useTabs } from "./tabs.ts";

type Props = { chat: Chat; tab: TabId; targets: Partial<TabTargets> };

export default function SidePanel({ chat, tab, targets }: Props) {
  const allowed = useTabs();
  // The device's role can narrow while a tab is open.
  const shown = allowed.includes(tab) ? tab : "changes";
  const { name, title = name } = TABS[shown];
  const View = TABS[shown].View as ComponentType<TabProps<TabId>>;
  const options = allowed.map((id): [TabId, string] => [id, TABS[id].name]);
  return (
    <PanelFrame
      label={title}
      onClose={closePanel}
      heading={options.length > 1 && <Tabs label="View" options={options} value={shown} onPick={openPanel} />}
    >
      <View chat={chat} target={targets[shown]} />
    </PanelFrame>
  );
}
