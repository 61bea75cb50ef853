import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import manifest from "./package.json" with { type: "json" };
import { standaloneScripts } from "./scripts/standalone-scripts.mjs";

// The package's dependencies stay outside, because they find native binaries beside themselves or,
// like web-push (MPL-2.0), have a licence whose terms would follow a bundled copy.
const OUTSIDE = Object.keys(manifest.dependencies);

/** Lets the output folder run wherever it is copied to. */
function runnable(): Plugin {
  return {
    name: "runnable",
    writeBundle({ dir = "" }) {
      writeFileSync(join(dir, "package.json"), JSON.stringify({ type: "module" }));
      chmodSync(join(dir, "reins.js"), 0o755);
    },
  };
}

export default defineConfig({
  publicDir: false,
  // Node loads a few bundled files several times faster than the libraries' own hundreds.
  ssr: { noExternal: true, external: OUTSIDE },
  build: {
    ssr: true,
    outDir: "dist/node",
    target: "node20.19",
    license: { fileName: "THIRD-PARTY-LICENSES.md" },
    rolldownOptions: {
      input: { reins: "src/cli/reins.ts", main: "src/cli/main.ts", keeper: "src/keeper/keeper.ts" },
      output: { comments: false, entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js" },
    },
  },
  plugins: [standaloneScripts(), runnable()],
});
