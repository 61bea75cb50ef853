import { z } from "zod";
import type { DevServers, ListeningPort, RunningServers } from "./dev-servers.ts";
import { chat, method, name } from "./method.ts";

/** These methods are about the workspace of `chat`. Without a `name`, they act on all its dev servers. */
export const DEV_SERVER_METHODS = {
  "dev/list": method<DevServers>("read")({ chat }),
  /** This returns once the commands have started, which is before they listen. One that runs is left, unless `restart`. */
  "dev/start": method<DevServers>("person")({ chat, name: name.optional(), restart: z.boolean().optional() }),
  "dev/stop": method<DevServers>("person")({ chat, name: name.optional() }),
  /** This lists every workspace that runs dev servers. It looks at no process, and is invalidated with each change. */
  "dev/running": method<RunningServers[]>("read")({}),
  /** This looks at the system on each call, and is sorted by port. A client that shows it asks again every few seconds. */
  "ports/list": method<ListeningPort[]>("read")({ chat }),
};
