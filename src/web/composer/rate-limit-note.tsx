import type { RateLimit } from "../../protocol/chat.ts";
import { Callout } from "../ui/callout.tsx";
import { useNow } from "../ui/use-now.ts";
import { rateLimitText } from "./rate-limit.ts";

/** The note disappears once the limit has reset, which an idle agent never reports. */
export function RateLimitNote({ limit }: { limit: RateLimit }) {
  const text = rateLimitText(limit, useNow());
  return text && <Callout tone="warn">{text}</Callout>;
}
