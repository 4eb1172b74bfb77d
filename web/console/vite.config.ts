import { defineConfig } from "vite";
import game from "../vite.config";

export default defineConfig({
  root: import.meta.dirname,
  build: { ...game.build, outDir: "../../services/taheet_gateway/console_static" },
  server: { proxy: { "^/taheet\\.": process.env.TAHEET_CONSOLE_URL ?? "http://127.0.0.1:8081" } },
});
