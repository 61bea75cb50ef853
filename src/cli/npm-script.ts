import { delimiter } from "node:path";

/** npm tells a script about its own package in these. The person's registry and other settings are not among them. */
const ADDED_BY_NPM =
  /^(INIT_CWD|npm_(command|(node_)?execpath|(lifecycle|package)_.+|config_((local_|global_)?prefix|user_agent)))$/;

/** This names the npm script that runs this process, such as `start` in a clone. */
export const npmScript = process.env.npm_package_name === "reins" ? process.env.npm_lifecycle_event : undefined;

/** Goes back to the person's own folder and environment. Otherwise an agent's `tsc` or `vite` would be the clone's. */
export function leaveNpmScript(): void {
  if (!npmScript) return;
  const { env } = process;
  if (env.INIT_CWD) process.chdir(env.INIT_CWD);
  // npm puts its folders first, and this one last among them.
  const folders = env.PATH?.split(delimiter) ?? [];
  env.PATH = folders.slice(folders.findIndex((folder) => folder.endsWith("node-gyp-bin")) + 1).join(delimiter);
  for (const name of Object.keys(env)) if (ADDED_BY_NPM.test(name)) delete env[name];
}
