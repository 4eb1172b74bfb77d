import { defineConfig } from "vitest/config";

const gateway = process.env.TAHEET_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  build: {
    outDir: "../services/taheet_gateway/static",
    emptyOutDir: true,
    target: "es2022",
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // One script, so that a page which is open during a rollout never asks for a file that has gone.
    rollupOptions: { output: { inlineDynamicImports: true } },
    reportCompressedSize: false,
    license: { fileName: "licences.txt" },
  },
  server: { proxy: { "^/taheet\\.": gateway, "/socket": { target: gateway, ws: true } } },
  test: { include: ["tests/**/*.test.ts"], pool: "threads", maxWorkers: 1, isolate: false },
});
