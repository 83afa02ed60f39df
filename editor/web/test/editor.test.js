// The editor's own work, held to the desktop program.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, Tab, eventually, scratch, tropism, visitor } from "./support.js";

test("it shows its progress, and opens on a running sample", async (t) => {
  const { server, context, address } = await visitor(t);
  let release;
  server.hold = (path) => path.endsWith(".bin") && new Promise((resolve) => (release = resolve));
  const tab = new Tab(await context.newPage());
  await tab.page.goto(address);
  await eventually("half a bar", () => tab.page.$eval("progress", ({ value }) => value > 0.3 && value < 0.6));
  assert.match(await tab.page.textContent("#status"), /\d of [\d.]+ MB/);
  release();
  await tab.started();
  const first = await tab.tick();
  await eventually("time pass", async () => (await tab.tick()) > first + 30);
  await tab.click("Graph");
  await tab.find(/^State powerup|^powerup/);
});

test("runs have the desktop's hashes", async (t) => {
  const tab = await (await visitor(t)).open();
  for (const arena of ["ball", "dungeon", "race"]) {
    await tab.click(arena, { role: "Button" });
    await tab.find(new RegExp(`^${arena}`), "Label");
    await eventually("a few seconds of play", async () => (await tab.tick()) > 120);
    const { hash, ticks } = JSON.parse(tropism("replay", await tab.recording(), "--json"));
    const run = tropism("run", join(ROOT, `samples/arenas/${arena}.ron`), "--ticks", `${ticks}`, "--json");
    assert.equal(hash, JSON.parse(run).hash, arena);
    await tab.press("Space");
  }
});

test("an edit in the past is a what-if, and exports as on the desktop", async (t) => {
  const tab = await (await visitor(t)).open();
  await tab.newProject("Yard");
  await eventually("a few seconds of play", async () => (await tab.tick()) > 120);
  await tab.press("Space", "[", "[");
  await tab.click("Why", { role: "Button" });
  await tab.click(/^Why not (flee|roam)\?/);
  await tab.find("Close the answer");
  await tab.edit("fox", (text) => text.replace("value: 110", "value: 20"));
  await tab.press("Control+s");
  await tab.find(/you had edited fox/);
  await tab.click("Keep");

  await tab.press("Control+e");
  const exported = await tab.download(() => tab.click("Export", { role: "Button" }));
  await tab.press("Escape");
  const [project, expected] = [await tab.project(), join(scratch(), "bots.tropism")];
  assert.match(readFileSync(join(project, "behaviours/fox.ron"), "utf8"), /value: 20,/);
  tropism("export", project, "-o", expected);
  assert.deepEqual(readFileSync(join(tab.unzip(exported), "bots.tropism")), readFileSync(expected));
});

test("checks run beside the page, which goes on drawing", async (t) => {
  const tab = await (await visitor(t)).open();
  await tab.drop(join(ROOT, "docs/cookbook"));
  await tab.titled("cookbook");
  await tab.click("Checks", { role: "Button" });
  await tab.find(/\b9 of 9 pass/);

  const replaceCheck = async (settings) => {
    const [path, text] = [
      join(scratch(), "long.ron"),
      readFileSync(join(ROOT, "docs/cookbook/checks/archer.ron"), "utf8"),
    ];
    writeFileSync(path, text.replace("../", "").replace(/seeds: 5,\s+seconds: 30/, settings));
    await tab.drop(path);
    await tab.answer("Add to this project");
  };
  await replaceCheck("seeds: 999, seconds: 80000");
  await eventually("a worker", () => tab.page.workers().length > 0);
  const first = await tab.tick();
  await eventually("time pass", async () => (await tab.tick()) > first + 120);
  assert.equal(tab.page.workers().length, 1);

  await replaceCheck("seconds: 5");
  await tab.find("The check long fails: it shoots");
  await eventually("the worker end", () => tab.page.workers().length === 0);
});

test("the manual is searchable, and each of its links leads somewhere", async (t) => {
  const { context, address } = await visitor(t);
  const [page, seen] = [await context.newPage(), new Set([`${address}manual/index.html`])];
  for (const url of seen) {
    assert.ok((await context.request.get(url)).ok(), url);
    if (!url.endsWith(".html")) continue;
    await page.goto(url);
    const links = await page.$$eval("main a, main img, nav a", (all) =>
      all.map((it) => (it.href ?? it.src).split("#")[0]),
    );
    for (const link of links) if (link.startsWith(new URL(address).origin)) seen.add(link);
  }
  assert.ok(seen.size > 40);
  await page.goto(`${address}manual/index.html?search=blackboard`);
  await page
    .getByRole("link", { name: /behaviour trees/ })
    .and(page.locator("[href*=highlight]"))
    .first()
    .click();
  await page.getByRole("heading", { name: "If you know behaviour trees" }).waitFor();
});
