// The packaged extension in code-server, seen through Chromium. `.ci/editors vscode` sets it up.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const [work, project] = process.argv.slice(2);
const flags =
  "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust";
const folders = ["--config", `${work}/config.yaml`, "--user-data-dir", `${work}/data`];
const server = spawn("code-server", [...flags.split(" "), ...folders], {
  detached: true,
  stdio: ["ignore", "pipe", "inherit"],
});
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
let [address, said] = [undefined, ""];
while (!address) address = (said += await once(server.stdout, "data")).match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close().then(() => process.kill(-server.pid)));

test("a designer mends a slip, reads a hover, runs the checks and sees live values", async (context) => {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
  const picture = (name) => page.screenshot({ path: `${work}/${name}.png` });
  context.after(() => picture("last"));
  page.setDefaultTimeout(60_000);
  await page.route(
    (url) => url.origin !== address,
    (route) => route.abort(),
  );
  const file = `${project}/behaviours/survival/trickster.ron`;
  const payload = JSON.stringify([["openFile", `vscode-remote://${new URL(address).host}${encodeURI(file)}`]]);
  await page.goto(`${address}/?folder=${encodeURIComponent(project)}&payload=${encodeURIComponent(payload)}`);
  const command = async (title) => {
    await page.keyboard.press("F1");
    await page.keyboard.type(title);
    await page.locator(".quick-input-list .focused", { hasText: title }).waitFor();
    await page.keyboard.press("Enter");
  };
  const word = (text) => page.locator(".view-lines span").getByText(text, { exact: true }).first();

  // Only the server makes a token of a name inside a formula.
  await word("aim").dblclick();
  await page.keyboard.type("aimm");
  await page.keyboard.press("Escape");
  await page.locator(".squiggly-error").waitFor();
  await page.keyboard.press("Control+.");
  await page.getByText("Change to `aim`").waitFor();
  await picture("fix");
  await page.keyboard.press("Enter");
  await page.locator(".squiggly-error").waitFor({ state: "detached" });

  await word('"speed"').hover();
  await page.locator(".monaco-hover", { hasText: "It overrides 120 in enemy.ron" }).waitFor();
  await picture("hover");

  await command("Run this file's checks");
  await page.locator(".xterm-rows", { hasText: /passed/ }).waitFor();
  await picture("checks");
  assert.match(readFileSync(file, "utf8"), /direction\(self, aim\)/);

  await command("Open this file in Tropism");
  await page.locator(".view-lines", { hasText: /at\stick\s\d+/ }).waitFor();
  await picture("live");
});
