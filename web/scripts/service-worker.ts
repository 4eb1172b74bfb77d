// Builds `worker/` into /sw.js, and tells it which files belong to this build.

import { createHash } from "node:crypto";
import { join } from "node:path";
import { build, type Plugin, type Rollup } from "vite";

export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    generateBundle: {
      // The page and the styles are made by plugins that run late.
      order: "post",
      async handler(_, bundle) {
        const files = Object.values(bundle);
        const assets = files.map(({ fileName }) => `/${fileName}`).filter((path) => path.startsWith("/assets/"));
        assets.sort();
        const script = files.find((file) => file.type === "chunk" && file.isEntry)?.fileName;
        const page = (bundle["index.html"] as Rollup.OutputAsset).source;
        const id = createHash("sha256").update(assets.join()).update(page).digest("hex").slice(0, 16);
        const { output } = (await build({
          configFile: false,
          publicDir: false,
          logLevel: "warn",
          define: { BUILD: JSON.stringify({ id, script: `/${script}`, assets }) },
          build: {
            write: false,
            target: "es2022",
            rollupOptions: { input: join(import.meta.dirname, "../worker/main.ts"), output: { format: "iife" } },
          },
        })) as Rollup.RollupOutput;
        this.emitFile({ type: "asset", fileName: "sw.js", source: output[0].code });
      },
    },
  };
}
