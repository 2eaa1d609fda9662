import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const HOST = "127.0.0.1";
const PORT = 4179;
/** The site must work under any path, so it is tested under one that is not the root. */
const PATH = "/some/where/";

const url = `http://${HOST}:${PORT}${PATH}`;
const chromium =
  process.env.CHROMIUM ??
  execSync("command -v chromium", { encoding: "utf8" }).trim();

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
      executablePath: chromium,
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  webServer: {
    url,
    command: `vite preview --host ${HOST} --port ${PORT} --strictPort --base ${PATH}`,
  },
});
