import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { programPath } from "./programs.ts";

/** Other users can read a command's arguments, except on Windows, so the link goes another way. */
export function openInBrowser(link: string, privateFolder: string, platform = process.platform): void {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (platform === "win32") launch("rundll32", ["url.dll,FileProtocolHandler", link]);
  else if (platform === "darwin") launch("osascript", [], `open location ${JSON.stringify(link)}`);
  else if (BROWSER || DISPLAY || WAYLAND_DISPLAY) {
    openThroughPage(link, programPath(BROWSER || "xdg-open"), privateFolder);
  }
}

function openThroughPage(link: string, opener: string, privateFolder: string): void {
  // A browser from a snap can't read hidden folders or /tmp.
  const confined = ["firefox", "chromium"].some((name) => existsSync(`/snap/bin/${name}`));
  const page = join(confined ? homedir() : privateFolder, `reins-${randomUUID()}.html`);
  const target = link.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);
  writeFileSync(page, `<!doctype html><meta http-equiv="refresh" content="0;url=${target}">`, { mode: 0o600 });
  launch("/bin/sh", ["-c", '"$0" "$1" && sleep 30; rm -f "$1"', opener, page]);
}

function launch(command: string, args: string[], input = ""): void {
  const child = spawn(programPath(command), args, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.on("error", () => {}).unref();
  child.stdin.on("error", () => {}).end(input);
}
