import { defineConfig } from "vitest/config";
import { serviceWorker } from "./scripts/service-worker";

const gateway = process.env.TAHEET_URL ?? "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [serviceWorker()],
  build: {
    outDir: "../services/taheet_gateway/static",
    emptyOutDir: true,
    target: "es2022",
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    // A screen that is loaded later is one script and no more, so that `parts/later.tsx` sees every failure.
    modulePreload: false,
    cssCodeSplit: false,
    reportCompressedSize: false,
    license: { fileName: "licences.txt" },
  },
  server: { proxy: { "^/taheet\\.": gateway, "/socket": { target: gateway, ws: true } } },
  test: { include: ["tests/**/*.test.ts"], pool: "threads", maxWorkers: 1, isolate: false },
});
