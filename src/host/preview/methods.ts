import type { Environment } from "../../agents/agent.ts";
import type { Devices } from "../devices/devices.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { Previews } from "./previews.ts";

export function previewMethods({ paths }: Services, devices: Devices, env: Environment) {
  let loaded: Promise<Previews> | undefined;
  const previews = () =>
    (loaded ??= import("./previews.ts").then(({ Previews }) => new Previews(env, paths.attachments)));
  devices.onRoleChange((id, role) => {
    if (role !== "full") void loaded?.then((running) => running.close(id));
  });
  const handlers = {
    "preview/open": async (params, caller) => (await previews()).open(params, caller),
    "preview/pick": async (params, caller) => (await previews()).pick(params, caller),
    "preview/problems": async (params, caller) => (await previews()).problems(params, caller),
  } satisfies Partial<Handlers>;
  return { handlers, close: async () => (await loaded)?.close() };
}
