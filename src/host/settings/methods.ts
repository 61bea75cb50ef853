import type { Handlers, Services } from "../rpc/handler.ts";
import { getSetting, setSetting } from "./config.ts";

export function settingsMethods({ paths }: Services, onChange: () => void) {
  return {
    "config/get": ({ key }) => getSetting(paths.config, key),
    "config/set": ({ key, value }) => {
      const saved = setSetting(paths.config, key, value);
      onChange();
      return saved;
    },
  } satisfies Partial<Handlers>;
}
