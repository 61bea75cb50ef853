import type { Handlers, Services } from "../rpc/handler.ts";
import { getSetting, setSetting } from "./config.ts";

export function settingsMethods({ paths }: Services) {
  return {
    "config/get": ({ key }) => getSetting(paths.config, key),
    "config/set": ({ key, value }) => setSetting(paths.config, key, value),
  } satisfies Partial<Handlers>;
}
