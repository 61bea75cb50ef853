import type { Handlers, Services } from "../rpc/handler.ts";

const loadKeep = () => import("./keep.ts");
const loadOpinions = () => import("./second-opinion.ts");

export function raceMethods(services: Services) {
  return {
    "race/previewKeep": async ({ chat }) => (await loadKeep()).previewKeep(services, chat),
    "race/keep": async ({ chat, expect }) => (await loadKeep()).keep(services, chat, expect),
    "opinion/ask": async (params, caller) => (await loadOpinions()).askForOpinion(services, params, caller),
    "opinion/read": async ({ chat }) => (await loadOpinions()).readOpinion(services, chat),
  } satisfies Partial<Handlers>;
}
