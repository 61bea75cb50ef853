import { createContext, type ReactNode, use, useMemo, useReducer } from "react";
import type { TextBody } from "../../protocol/item.ts";
import { useMay } from "../connection/role.ts";
import { namedPictures, picturePath } from "./named-pictures.ts";
import { Picture } from "./picture.tsx";

/** This is absent outside a reply, and for a role that may not view files. */
const Workspace = createContext<{ chat: string; cwd: string } | undefined>(undefined);

/** These names turned out to be no picture. A row that scrolls back into view keeps no room for them. */
const missing = new Set<string>();

type Props = { reply: TextBody; chat: string; cwd: string; children: ReactNode };

/** Lets a reply's Markdown draw pictures from the chat's folder, and adds those that it only names. */
export function ReplyPictures({ reply: { id, text, streaming }, chat, cwd, children }: Props) {
  const mayView = useMay("answer");
  const [, redraw] = useReducer((count) => count + 1, 0);
  const workspace = useMemo(() => (mayView ? { chat, cwd } : undefined), [mayView, chat, cwd]);
  const named = useMemo(() => (mayView && !streaming ? namedPictures(text, cwd) : []), [mayView, streaming, text, cwd]);
  const keyOf = (path: string) => `${chat} ${id} ${path}`;
  const paths = named.filter((path) => !missing.has(keyOf(path)));
  return (
    <Workspace value={workspace}>
      {children}
      {paths.length > 0 && (
        <div className="flex gap-2 overflow-x-auto pt-2">
          {paths.map((path) => (
            <Picture
              key={path}
              source={{ file: { chat, path } }}
              className="h-28 w-42"
              onFail={() => {
                missing.add(keyOf(path));
                redraw();
              }}
            />
          ))}
        </div>
      )}
    </Workspace>
  );
}

/** Any other image stays text, since loading it would tell its server whatever the agent put in the address. */
export function MarkdownImage({ src = "", alt }: { src?: string; alt?: string }) {
  const workspace = use(Workspace);
  const path = workspace && picturePath(src, workspace.cwd);
  const words = [alt, !src.startsWith("data:") && src].filter(Boolean);
  if (!path) return <span className="text-muted">[image: {words.join(", ")}]</span>;
  return <Picture source={{ file: { chat: workspace.chat, path } }} alt={alt} className="my-2 h-64 w-96" />;
}
