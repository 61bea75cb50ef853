import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build, normalizePath } from "vite";
import { contentPolicy, SCRIPT_HASHES } from "../src/protocol/content-policy.ts";

const SOURCE = normalizePath(join(import.meta.dirname, "../src/"));
const START = `${SOURCE}web/connection/start.ts`;
const GLOBAL = "startModules";

/**
 * Puts in the page itself what can't wait for a request: `first-script.js`, the styles, and `connection/start.ts` with
 * all that it imports. The app's files then get those modules from the page, so each exists once.
 */
export function inlineStart() {
  let start;
  let styles = "";
  let hashes = [];
  const inlining = {
    name: "inline-start",
    apply: "build",
    enforce: "pre",
    async buildStart() {
      start = await bundleStart();
    },
    load: (id) => start.standIns.get(id),
    generateBundle(_options, bundle) {
      const entry = Object.values(bundle).find(({ isEntry, name }) => isEntry && name === "index");
      for (const name of entry.viteMetadata.importedCss) {
        styles += bundle[name].source;
        delete bundle[name];
      }
      entry.viteMetadata.importedCss.clear();
    },
    transformIndexHtml: {
      order: "post",
      handler(html) {
        const scripts = [firstScript(), start.code];
        if (/<!--|<\/(script|style)/i.test([...scripts, styles].join())) throw new Error("This can't be inlined.");
        hashes = scripts.map((code) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`);
        // The policy is in the page too, for a static server that sends no headers.
        const policy = `<meta http-equiv="Content-Security-Policy" content="${contentPolicy(hashes)}" />`;
        // The sockets are opened, and the app is asked for, before anything long is read.
        return html
          .replace("<title>", () => `${policy}<title>`)
          .replace("</title>", () => `</title><script>${scripts[0]}</script>`)
          .replace("</head>", () => `<script>${scripts[1]}</script><style>${styles}</style></head>`);
      },
    },
  };
  const listing = {
    name: "script-hashes",
    apply: "build",
    enforce: "post",
    generateBundle() {
      this.emitFile({ type: "asset", fileName: SCRIPT_HASHES, source: hashes.join(" ") });
    },
  };
  // While developing, the app imports `start.ts` like any other module.
  const developing = {
    name: "first-script",
    apply: "serve",
    transformIndexHtml: () => [{ tag: "script", children: firstScript(), injectTo: "head" }],
  };
  return [inlining, listing, developing];
}

function firstScript() {
  const lines = readFileSync(`${SOURCE}web/first-script.js`, "utf8").split("\n");
  return lines.flatMap((line) => (/^\s*(\/\/|$)/.test(line) ? [] : line.trim())).join("\n");
}

/** Returns a script that runs `start.ts`, and leaves the exports of each of its modules in a global array. */
async function bundleStart() {
  const ids = (await bundle(`import ${JSON.stringify(START)};`)).moduleIds.filter((id) => id.startsWith(SOURCE));
  const imports = ids.map((id, index) => `import * as module${index} from ${JSON.stringify(id)};`);
  const entry = `${imports.join("")} globalThis.${GLOBAL} = [${ids.map((_, index) => `module${index}`)}];`;
  const { code, modules } = await bundle(entry);
  const standIn = (id, index) => `export const { ${modules[id]?.renderedExports ?? ""} } = ${GLOBAL}[${index}];`;
  return { code, standIns: new Map(ids.map((id, index) => [id, standIn(id, index)])) };
}

async function bundle(entry) {
  const input = "\0entry";
  const { output } = await build({
    configFile: false,
    publicDir: false,
    logLevel: "error",
    plugins: [{ resolveId: (id) => (id === input ? id : null), load: (id) => (id === input ? entry : null) }],
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: { input, output: { format: "iife", strict: true, comments: false } },
    },
  });
  return output[0];
}
