import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin, type Rolldown } from "vite";
import { CONTENT_POLICY, FIRST_SCRIPT, policyText } from "./src/protocol/content-policy.ts";

const ROOT = join(import.meta.dirname, "src/web");
const WORKER = "service-worker.js";

/** The libraries that draw code, diagrams, maths and shells outweigh all the rest, and most are never needed. */
function isOptional(file: Rolldown.OutputBundle[string]): boolean {
  const sources = file.type === "chunk" ? file.moduleIds : file.originalFileNames;
  return sources.some((id) => /node_modules\/(@?shiki|temml|@xterm|@fontsource|@mermaid-js\/.*\.js$)/.test(id));
}

/** Builds the service worker, and tells it which files make up this release. */
function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    enforce: "post",
    buildStart() {
      this.emitFile({ type: "chunk", id: join(ROOT, "install/service-worker.ts"), fileName: WORKER });
    },
    generateBundle(_options, bundle) {
      const assets = Object.values(bundle).filter((file) => file.fileName.startsWith("assets/") && !isOptional(file));
      const copied = readdirSync(join(ROOT, "public"));
      const files = ["", ...copied, ...assets.map((file) => file.fileName)].map((name) => `/${name}`);
      const hash = createHash("sha256").update(files.join());
      for (const name of copied) hash.update(readFileSync(join(ROOT, "public", name)));
      const id = hash
        .update(FIRST_SCRIPT)
        .update(readFileSync(join(ROOT, "index.html")))
        .digest("hex")
        .slice(0, 12);
      const worker = bundle[WORKER];
      if (worker?.type === "chunk") worker.code = `const RELEASE=${JSON.stringify({ id, files })};${worker.code}`;
    },
  };
}

/** Puts the policy in the page itself, for a static server that sends no headers. */
function contentPolicy(): Plugin {
  const attrs = { "http-equiv": "Content-Security-Policy", content: policyText(CONTENT_POLICY) };
  return { name: "content-policy", apply: "build", transformIndexHtml: () => [{ tag: "meta", attrs }] };
}

/** Inlines the script that can't wait for a request. It goes ahead of the styles, which would hold it up. */
function firstScript(): Plugin {
  const lines = readFileSync(join(ROOT, "first-script.js"), "utf8").split("\n");
  const code = lines.flatMap((line) => (/^\s*(\/\/|$)/.test(line) ? [] : line.trim())).join("\n");
  const hash = `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
  if (hash !== FIRST_SCRIPT) throw new Error(`Set FIRST_SCRIPT in src/protocol/content-policy.ts to ${hash}.`);
  const handler = (html: string) => html.replace("</title>", () => `</title><script>${code}</script>`);
  return { name: "first-script", transformIndexHtml: { order: "post", handler } };
}

/** Chromium then compiles the app on another thread as it arrives, and not function by function on the page's. */
function compileHint(): Plugin {
  return {
    name: "compile-hint",
    generateBundle: {
      // The hint must be the first line, and Vite puts one of its own there.
      order: "post",
      handler(_options, bundle) {
        for (const file of Object.values(bundle)) {
          if (file.type === "chunk" && file.name === "index") file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
        }
      },
    },
  };
}

/** Writes a `.br` and a `.gz` beside each file, so that the host never compresses while it serves. */
function precompress(): Plugin {
  return {
    name: "precompress",
    writeBundle({ dir = "" }, bundle) {
      for (const [name, output] of Object.entries(bundle)) {
        const file = join(dir, name);
        const bytes = readFileSync(file);
        // The highest quality is slow, so it is kept for what a first load fetches.
        const params = { [constants.BROTLI_PARAM_QUALITY]: isOptional(output) ? 9 : 11 };
        writeFileSync(`${file}.br`, brotliCompressSync(bytes, { params }));
        writeFileSync(`${file}.gz`, gzipSync(bytes, { level: 9 }));
      }
    },
  };
}

export default defineConfig({
  root: ROOT,
  plugins: [react(), tailwindcss(), contentPolicy(), firstScript(), compileHint(), serviceWorker(), precompress()],
  build: {
    outDir: join(import.meta.dirname, "dist/web"),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
  },
});
