import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const program = process.env.TAHEET_CHROMIUM ?? "chromium-headless-shell";
const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();

export default defineConfig({
  projects: [
    { name: "game", testDir: "e2e", testIgnore: "**/e2e/social/**" },
    { name: "social", testDir: "e2e/social" },
    { name: "console", testDir: "console/e2e" },
  ],
  // Each has a system of its own, because tests turn on maintenance and kill processes.
  workers: 2,
  forbidOnly: true,
  // Generous, for a busy machine; nothing waits this long when all is well.
  timeout: 480_000,
  expect: { timeout: 45_000 },
  reporter: "list",
  use: { actionTimeout: 45_000, launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] } },
});
