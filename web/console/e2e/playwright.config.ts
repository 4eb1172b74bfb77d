import { defineConfig } from "@playwright/test";
import game from "../../playwright.config";

export default defineConfig({
  ...game,
  testDir: ".",
  globalSetup: "../../e2e/system.ts",
  outputDir: "../../test-results",
});
