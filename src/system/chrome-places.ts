import { join } from "node:path";

const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];

/** Returns where Chrome, Chromium and Edge are installed when they are not on the `PATH`. */
export function chromePlaces(env: NodeJS.ProcessEnv): string[] {
  if (process.platform === "win32") {
    const roots = [env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA].flatMap((root) => root ?? []);
    const programs = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];
    return programs.flatMap((program) => roots.map((root) => join(root, program)));
  }
  const apps = MAC_APPS.map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);
  return [
    ...apps,
    ...apps.map((app) => `~${app}`),
    "/opt/google/chrome/chrome",
    "/usr/bin/chromium",
    "/snap/bin/chromium",
  ];
}
