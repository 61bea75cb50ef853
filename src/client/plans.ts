import { type RequestBody, requestItemId } from "../protocol/item.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { PlanRequest } from "../protocol/request.ts";
import type { Client } from "./client.ts";
import { readItem } from "./timeline.ts";

/** Reads a plan's item, however far up the timeline it is. */
export async function readPlan(
  client: Client,
  chat: string,
  id: string,
): Promise<RequestBody & { request: PlanRequest }> {
  const item = await readItem(client, chat, requestItemId(id));
  if (item.kind === "request" && item.request.kind === "plan") return { ...item, request: item.request };
  throw new Refusal("not-found", "The chat has no such plan.");
}
