import { readPlan } from "../../client/plans.ts";
import { useCustomQuery } from "../connection/use-query.ts";

/** Reads an earlier plan from the host. */
export function usePlan(chat: string, request: string | undefined) {
  const input = request === undefined ? undefined : { chat, request };
  const { value, error } = useCustomQuery("item/read", input, (client, given) => readPlan(client, chat, given.request));
  return { item: value, error };
}
