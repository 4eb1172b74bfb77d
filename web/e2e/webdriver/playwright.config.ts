// Playwright only runs these tests. It cannot drive Debian's Firefox and WebKit, so Selenium does.

import { defineConfig } from "@playwright/test";

export default defineConfig({
  testMatch: "journeys.ts",
  globalSetup: "../system.ts",
  outputDir: "../../test-results/webdriver",
  workers: 1,
  forbidOnly: true,
  timeout: 480_000,
  reporter: "list",
  projects: [{ name: "firefox" }, { name: "webkit" }],
});
