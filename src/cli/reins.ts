#!/usr/bin/env node
import { existsSync } from "node:fs";
import module from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { dataPaths } from "../client/paths.ts";
// This entry chooses which copy of the program runs. The program itself begins in `main.ts`.
import { respellVariables } from "../system/windows.ts";
import { withCommand } from "./command-line.ts";

const LONG_LIVED = /^(start|serve|service run|claude|terminal)( |$)/;

async function programFolder(): Promise<string> {
  const paths = dataPaths();
  // Node has a compile cache from 22.8 on. Its default folder is one that another user could have made.
  if (existsSync(paths.home)) Reflect.get(module, "enableCompileCache")?.(paths.compileCache);
  const args = withCommand(process.argv.slice(2)).filter((arg) => arg !== "--json");
  if (!LONG_LIVED.test(args.join(" ")) || args.includes("--help")) return import.meta.dirname;
  // Node refuses to load a module from a folder with a backslash in its name.
  if (pathToFileURL(paths.home).href.includes("%5C")) return import.meta.dirname;
  const { pinRelease } = await import("./releases.ts");
  try {
    return pinRelease(import.meta.filename, paths);
  } catch {
    // A full disk is no reason to go without a host, and the command itself reports an unusable data folder.
    return import.meta.dirname;
  }
}

respellVariables();
void programFolder().then((folder) => import(/* @vite-ignore */ pathToFileURL(join(folder, "main.js")).href));
