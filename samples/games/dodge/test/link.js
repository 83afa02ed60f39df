// Links the game, in Chromium, to a real editor. `.ci/link` runs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { createServer } from "vite";

import { Studio, until } from "../../../../runtime/bindings/link/proof/harness.js";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const server = await (await createServer({ logLevel: "error", server: { host: "127.0.0.1", port: 0 } })).listen();
after(() => Promise.all([browser.close(), server.close()]));

async function play(context, key) {
  const [page, errors] = [await browser.newPage({ viewport: { width: 860, height: 720 } }), []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  context.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(`${server.resolvedUrls.local[0]}?bot=true&seed=1&link=${key}`);
  await page.waitForFunction(() => window.dodge?.round);
  // A round that cannot end, and that notes the velocity that it was given at each tick.
  await page.evaluate(() => {
    const round = (window.dodge.round = window.dodge.newRound());
    const step = round.world.step.bind(round.world);
    Object.defineProperty(round, "isOver", { value: false });
    window.velocities = [];
    round.world.step = (dt) => {
      step(dt);
      window.velocities.push(Object.values(round.world.intent(round.player.id).velocity));
    };
  });
  return page;
}

const agrees = (studio, page) => studio.agreesWith((tick) => page.evaluate((at) => window.velocities[at], tick));
const topSpeed = (page) =>
  page.evaluate(() => Math.max(...window.velocities.slice(-30).map((it) => Math.hypot(...it))));
const isCapped = (page) => until("the cap is 7", async () => Math.abs((await topSpeed(page)) - 7) < 0.001);

test("the game attaches, takes an edit, and either side can be killed", async (context) => {
  const studio = await Studio.open(context, "dodge");
  let page = await play(context, studio.key);
  await until("it is quicker than the cap to come", async () => (await topSpeed(page)) > 20);
  await agrees(studio, page);

  studio.edit("survivor.ron", "value: 220, range: (50,", "value: 7, range: (0,");
  await isCapped(page);
  await agrees(studio, page);

  await studio.editor.kill();
  const ticks = await page.evaluate(() => window.velocities.length);
  await page.waitForFunction((from) => !window.link.isLinked && window.velocities.length > from + 30, ticks);
  await studio.startEditor();
  await agrees(studio, page);

  await page.close();
  await studio.hears("Dodge has gone");
  page = await play(context, studio.key);
  await isCapped(page);
  await agrees(studio, page);

  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("b")]);
  const verdict = execFileSync(process.env.TROPISM, ["replay", await download.path()], { encoding: "utf8" });
  context.diagnostic(`B saved ${download.suggestedFilename()}: ${verdict.trim()}`);
});

test("a wrong token is refused, and the page is told why", async (context) => {
  const studio = await Studio.open(context, "dodge");
  const page = await play(context, `guess@${studio.address}`);
  await page.waitForFunction(() => window.link.status.includes("the token is wrong"));
});

test("a production build has none of the link", async (context) => {
  const { folder } = await Studio.open(context, "dodge");
  const build = ["vite", "build", "--logLevel", "error", "--outDir", join(folder, "dist")];
  execFileSync("npx", build, { env: { ...process.env, NODE_ENV: "production" } });
  const scripts = readdirSync(join(folder, "dist/assets")).filter((name) => name.endsWith(".js"));
  const code = scripts.map((name) => readFileSync(join(folder, "dist/assets", name), "utf8")).join();
  assert.ok(code.includes("start_recording") && !code.includes("waiting for the editor"));
});
