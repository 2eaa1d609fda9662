import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const HOST = "127.0.0.1";
const PORT = 4179;
/** The site must work under any path, so it is tested under one that is not the root. */
const PATH = "/some/where/";

const url = `http://${HOST}:${PORT}${PATH}`;
/** A browser is where its variable says, or else on the `PATH`. */
function findBrowser(variable: string, ...commands: string[]): string {
  const search = commands.map((name) => `command -v ${name}`).join(" || ");
  return (
    process.env[variable] ??
    execSync(`${search} || true`, { encoding: "utf8" }).trim()
  );
}

export default defineConfig({
  testDir: "tests",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    {
      // An ordinary Firefox, driven by WebDriver BiDi, on the tests that are tagged for it.
      // Playwright is held at 1.64, since later ones send a command that Firefox ESR does not know.
      name: "firefox",
      testMatch: "*.test.ts",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: {
          executablePath: findBrowser("FIREFOX", "firefox", "firefox-esr"),
        },
      },
    },
    { name: "measure", testMatch: "measure.ts" },
    { name: "screenshots", testMatch: "screenshots.ts" },
    { name: "freeze", testMatch: "freeze.ts" },
  ],
  use: {
    baseURL: url,
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath: findBrowser("CHROMIUM", "chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  webServer: {
    url,
    command: `vite preview --host ${HOST} --port ${PORT} --strictPort --base ${PATH}`,
  },
});
