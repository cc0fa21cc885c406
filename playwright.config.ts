import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/support/chromium";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/chromium.ts",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // Each test runs a server and a browser of its own.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium() },
  },
});
