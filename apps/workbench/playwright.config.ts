import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

// Any path will do, and one that is not the root shows that it will.
const url = "http://127.0.0.1:4179/some/where/";

export default defineConfig({
  testDir: "tests",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "measure", testMatch: "measure.ts" },
    { name: "screenshots", testMatch: "screenshots.ts" },
    { name: "freeze", testMatch: "freeze.ts" },
  ],
  use: {
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ??
        execSync("command -v chromium", { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  webServer: {
    url,
    command:
      "vite preview --host 127.0.0.1 --port 4179 --strictPort --base /some/where/",
  },
});
