import type { ToolBody } from "../../protocol/item.ts";
import { useMay } from "../connection/role.ts";
import { isOutside } from "../text/paths.ts";
import type { PictureSource } from "./load-picture.ts";
import { pictureReadBy } from "./named-pictures.ts";
import { Picture } from "./picture.tsx";

/** Shows the pictures that a call returned. Codex and Gemini CLI name only the file that they viewed, so that is shown. */
export function ToolPictures({ call, chat, cwd }: { call: ToolBody; chat: string; cwd: string }) {
  const mayView = useMay("answer");
  const path = pictureReadBy(call);
  const viewed = mayView && path && !isOutside(cwd, path) ? [{ file: { chat, path } }] : [];
  const sources: PictureSource[] = call.attachments?.map((attachment) => ({ attachment })) ?? viewed;
  if (!sources.length) return null;
  return (
    <div className="flex gap-2 overflow-x-auto pt-0.5 pb-2 pl-5.5">
      {sources.map((source, index) => (
        <Picture key={index} source={source} />
      ))}
    </div>
  );
}
