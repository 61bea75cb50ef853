import type { Handlers, Services } from "../rpc/handler.ts";

const keeping = () => import("./keep.ts");
const opinions = () => import("./second-opinion.ts");

export function raceMethods(services: Services) {
  return {
    "race/previewKeep": async ({ chat }) => (await keeping()).previewKeep(services, chat),
    "race/keep": async ({ chat, expect }) => (await keeping()).keep(services, chat, expect),
    "opinion/ask": async (params, caller) => (await opinions()).askForOpinion(services, params, caller),
    "opinion/read": async ({ chat }) => (await opinions()).readOpinion(services, chat),
  } satisfies Partial<Handlers>;
}
