import type { Handlers, Services } from "../rpc/handler.ts";

export function attachmentMethods({ attachments }: Services) {
  return {
    "attachment/write": ({ data, ...chunk }) => attachments.write({ ...chunk, bytes: Buffer.from(data, "base64") }),
    "attachment/read": ({ id, offset }) => ({ data: attachments.read(id, offset).toString("base64") }),
    "attachment/discard": ({ id }) => attachments.discard([id]).then(() => null),
  } satisfies Partial<Handlers>;
}
