import type { Part } from "./script.ts";

/** This counts each command and break by folder, since a request that is sent again looks the same as the first. */
const timesSeen = new Map<string, number>();

type Asker = { cwd: string; wantsProgressNotes: boolean; slowRetries?: number };

/** Rewrites a scripted reply as a live model would give it. */
export function withLiveHabits(parts: Part[], { cwd, wantsProgressNotes, slowRetries = 0 }: Asker): Part[] {
  const makesCalls = parts.some(({ type }) => !["text", "thinking", "hang", "drop", "fail", "break"].includes(type));
  return parts.flatMap((part): Part | Part[] => {
    switch (part.type) {
      case "text":
        return wantsProgressNotes && makesCalls ? { ...part, type: "thinking" } : part;
      case "run": {
        const times = count(cwd, part);
        return times > 1 ? { ...part, description: `${part.description ?? "Scripted command"}, take ${times}` } : part;
      }
      case "break":
        // The agent's retry gets the rest of the reply.
        return count(cwd, part) % 2 ? part : [];
      case "drop":
        // An HTTP error can name a short pause, so those use the retries up.
        return count(cwd, part) % (slowRetries + 1) ? { type: "fail", status: 503 } : part;
      default:
        return part;
    }
  });
}

function count(cwd: string, part: Part): number {
  const key = JSON.stringify([cwd, part]);
  const times = (timesSeen.get(key) ?? 0) + 1;
  timesSeen.set(key, times);
  return times;
}
