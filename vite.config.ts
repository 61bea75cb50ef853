import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin, type Rolldown } from "vite";
import { inlineStart } from "./scripts/inline-start.mjs";

const ROOT = join(import.meta.dirname, "src/web");
const WORKER = "service-worker.js";

/** The libraries that draw code, diagrams, maths and shells outweigh all the rest, and most are never needed. */
function isOptional(file: Rolldown.OutputBundle[string]): boolean {
  const sources = file.type === "chunk" ? file.moduleIds : file.originalFileNames;
  return sources.some((id) => /node_modules\/(@?shiki|temml|@xterm|@fontsource|@mermaid-js\/.*\.js$)/.test(id));
}

/** Builds the service worker, and tells it which files make up this release. A page compares its id with `release.txt`. */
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
      const page = bundle["index.html"] as Rolldown.OutputAsset;
      const id = hash.update(page.source).digest("hex").slice(0, 12);
      page.source = String(page.source).replace("<html ", `<html data-release="${id}" `);
      this.emitFile({ type: "asset", fileName: "release.txt", source: id });
      const worker = bundle[WORKER];
      if (worker?.type === "chunk") worker.code = `const RELEASE=${JSON.stringify({ id, files })};${worker.code}`;
    },
  };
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
  plugins: [react(), tailwindcss(), inlineStart(), compileHint(), serviceWorker(), precompress()],
  build: {
    outDir: join(import.meta.dirname, "dist/web"),
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
  },
});
