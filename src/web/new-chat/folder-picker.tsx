import { CornerLeftUp, Folder, History } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useQuery } from "../connection/use-query.ts";
import { folderName, withTilde } from "../text/paths.ts";
import { Button } from "../ui/button.tsx";
import { TextInput } from "../ui/text-field.tsx";

const RECENT_FOLDERS = 5;

/** Returns where the newest chats were started, after `sample`, the one folder where the demo's story works. */
export function recentFolders(chats: Chat[], sample?: string): string[] {
  const used = chats.map((chat) => chat.launchedIn ?? chat).map(({ worktree, cwd }) => worktree?.source ?? cwd);
  return [...new Set(sample ? [sample, ...used] : used)].slice(0, RECENT_FOLDERS);
}

type Props = { path: string; recent: string[]; home: string; onPath(path: string): void };

/** A path can be typed, picked from the recent ones, or browsed to. Where the browser stands is the choice. */
export function FolderPicker({ path, recent, home, onPath }: Props) {
  const [browsing, setBrowsing] = useState(!recent.length);
  const choose = (folder: string) => onPath(withTilde(home, folder));
  const field = useRef<HTMLInputElement>(null);
  // The end of a long path is what tells one folder from another.
  useLayoutEffect(() => {
    if (field.current !== document.activeElement) field.current?.scrollTo({ left: field.current.scrollWidth });
  }, [path]);
  return (
    <div className="space-y-2">
      <div className="flex items-center rounded-xl border border-line bg-raised pr-1 pl-4 focus-within:border-edge">
        <Folder className="size-4 shrink-0 text-muted" />
        <TextInput
          ref={field}
          label="Folder"
          placeholder="Choose a folder, or type its path"
          autoCapitalize="off"
          spellCheck={false}
          className="border-0 bg-transparent px-2 py-2.5"
          value={path}
          onValue={onPath}
          onEnter={() => setBrowsing(!browsing)}
        />
        <Button look="quiet" aria-expanded={browsing} onClick={() => setBrowsing(!browsing)}>
          {browsing ? "Done" : "Browse"}
        </Button>
      </div>
      {browsing && <FolderBrowser path={path.trim()} onOpen={choose} />}
      {recent.length > 1 && (
        <div className="flex flex-wrap gap-1">
          {recent.map((folder) => (
            <Button key={folder} look="quiet" title={folder} onClick={() => choose(folder)}>
              <History className="size-3.5" />
              <span className="max-w-48 truncate">{folderName(folder)}</span>
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

function FolderBrowser({ path, onOpen }: { path: string; onOpen(path: string): void }) {
  const { value: listing, error } = useQuery("folder/list", { path: path || undefined });
  const note =
    error ??
    (listing?.clipped
      ? "There are more. Type a path to reach them."
      : listing?.folders.length === 0 && "No folders inside.");
  const entry = (name: string, target: string, Icon = Folder) => (
    <button
      key={target}
      type="button"
      onClick={() => onOpen(target)}
      className="flex h-8 w-full items-center gap-2 rounded-lg px-3 text-left hover:bg-wash pointer-coarse:h-10"
    >
      <Icon className="size-4 shrink-0 text-muted" />
      <span className="truncate">{name}</span>
    </button>
  );
  return (
    <section aria-label="Folders" className="h-48 overflow-y-auto rounded-xl border border-line bg-panel p-1 text-sm">
      {listing?.parent && entry("Up one level", listing.parent, CornerLeftUp)}
      {listing?.folders.map((folder) => entry(folder.name, folder.path))}
      {note && <p className="px-3 py-1.5 text-muted wrap-anywhere">{note}</p>}
    </section>
  );
}
