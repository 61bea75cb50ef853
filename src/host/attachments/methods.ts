import { writeAll } from "../../protocol/stream.ts";
import type { Handlers, Services } from "../rpc/handler.ts";

export function attachmentMethods({ attachments }: Services) {
  return {
    "attachment/write": (upload) => attachments.write(upload),
    "attachment/read": ({ id, offset, stream }) => {
      void writeAll(stream, attachments.read(id, offset));
      return null;
    },
    "attachment/discard": ({ id }) => attachments.discard([id]).then(() => null),
  } satisfies Partial<Handlers>;
}
