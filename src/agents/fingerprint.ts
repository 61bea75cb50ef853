import { createHash } from "node:crypto";
import type { Request } from "../protocol/request.ts";

/** Hashes all that a person is shown of a request, except its id. */
export function fingerprintOf(request: Request): string {
  return createHash("sha256")
    .update(JSON.stringify({ ...request, id: undefined }))
    .digest("hex");
}
