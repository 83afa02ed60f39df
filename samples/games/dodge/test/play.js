// Plays the built game in Chromium. Set CHROMIUM if it is not `chromium` on the path.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { preview } from "vite";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const server = await preview({ preview: { host: "127.0.0.1", port: 0 } });
after(() => Promise.all([browser.close(), server.close()]));

async function open(query, context) {
  const [page, errors] = [await browser.newPage({ viewport: { width: 860, height: 690 } }), []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => errors.push(error.message));
  context.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(server.resolvedUrls.local[0] + query);
  await page.waitForFunction(() => window.dodge?.round?.seconds > 0.2);
  return page;
}

test("a person steers with the keys", async (context) => {
  const page = await open("?seed=1", context);
  assert.deepEqual(await page.evaluate(() => window.dodge.round.player.position), { x: 400, y: 300 });
  await page.keyboard.down("ArrowUp");
  await page.waitForFunction(() => window.dodge.round.player.position.y < 250);
});

test("with ?bot=true it plays itself, and outlasts a player who stands still", async (context) => {
  const page = await open("?bot=true&seed=1", context);
  await page.waitForFunction(() => window.dodge.round.seconds > 3 && window.dodge.round.player.position.x !== 400);
  await page.screenshot({ path: "dist/bot.png" });
  assert.deepEqual(await page.evaluate(() => window.dodge.round.world.checkInputs()), []);

  const meanSeconds = (isBot) => {
    const rounds = Array.from({ length: 30 }, () => window.dodge.newRound(isBot));
    for (const round of rounds) while (!round.isOver && round.seconds < 90) round.tick({ x: 0, y: 0 });
    return rounds.reduce((sum, round) => sum + round.seconds, 0) / rounds.length;
  };
  const [still, bot] = [await page.evaluate(meanSeconds, false), await page.evaluate(meanSeconds, true)];
  context.diagnostic(`standing still lasts ${still.toFixed(1)} s, and the bot ${bot.toFixed(1)} s`);
  assert.ok(bot > 1.5 * still);
});
