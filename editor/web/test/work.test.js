// Work is kept, and comes and goes as files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, eventually, scratch, tropism, visitor } from "./support.js";

const MAP = ["keep.tmx", "tiles.png"].map((name) => join(ROOT, "docs/tutorial", name));

test("saved and unsaved text outlast a refresh, a closed tab and a closed browser", async (t) => {
  const person = await visitor(t);
  let tab = await person.open();
  await tab.edit("ball", (text) => `// in the samples\n${text}`);
  await tab.reload();
  assert.match(await tab.read("ball"), /^\/\/ in the samples/);
  await tab.press("Control+s");
  await tab.page.getByLabel("Name").fill("Mine 狼");
  await tab.answer("Keep in this browser");
  await tab.titled("Mine 狼");

  await tab.edit("ball", (text) => `// never saved (\n${text}(`);
  await tab.page.close();
  tab = await person.open();
  await tab.titled("*Mine 狼");
  await person.restart();
  tab = await person.open();
  await tab.titled("*Mine 狼");
  const text = readFileSync(join(await tab.project(), "samples/arenas/ball.ron"), "utf8");
  assert.match(text, /^\/\/ never saved \(\n\/\/ in the samples[^]*\($/);
});

test("a save in one tab shows in another", async (t) => {
  const person = await visitor(t);
  const first = await person.open();
  await first.newProject("Yard");
  await first.press("Space");
  const second = await person.open();
  await second.edit("fox", (text) => text.replace("value: 110", "value: 77"));
  await second.press("Control+s");
  await second.page.close();
  await first.find("speed = 77");
});

test("a browser that is full says so, and the work can still be taken away", async (t) => {
  const tab = await (await visitor(t)).open();
  await tab.newProject("Yard");
  await tab.edit("fox", (text) => `// early\n${text}`);
  await tab.page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await tab.press("x");
  assert.match(await tab.apology(), /did not keep your work/);
  assert.match(readFileSync(join(await tab.project(), "behaviours/fox.ron"), "utf8"), /^\/\/ early[^]*x$/);
});

test("a dropped map, behaviour, zip or recording opens", async (t) => {
  const [tab, folder] = [await (await visitor(t)).open(), scratch()];
  await tab.drop(...MAP);
  await tab.titled("keep");
  await tab.find("Walks from flag to flag.");

  writeFileSync(join(folder, "keep.tmx"), readFileSync(MAP[0], "utf8").replace("<map ", "<!-- changed -->\n<map "));
  await tab.drop(join(folder, "keep.tmx"));
  await tab.answer("Add to this project");
  assert.match(readFileSync(join(await tab.project(), "keep.tmx"), "utf8"), /changed/);

  await tab.drop(join(ROOT, "docs/cookbook/behaviours/stalker.ron"));
  await tab.answer("Open as a new project");
  await tab.titled("stalker");
  await tab.find("lurk");

  tropism("new", join(folder, "zipped 狼"));
  execFileSync("zip", ["-qr", "any.zip", "zipped 狼"], { cwd: folder });
  await tab.drop(join(folder, "any.zip"));
  await tab.titled("zipped 狼");
  execFileSync("diff", ["-r", join(folder, "zipped 狼"), await tab.project()]);

  tropism("run", join(ROOT, "samples/arenas/stealth.ron"), "--ticks", "200", "--record", join(folder, "run.trec"));
  await tab.drop(join(folder, "run.trec"));
  await tab.find("patrol");
  await tab.reload();
  await tab.find("patrol");

  await tab.press("Control+o");
  await tab.answer("keep");
  await tab.titled("keep");
});

// Chromium's dialog cannot be driven, so it answers with a folder of the page's own, which has the same interface.
test("a folder on disk is written, watched, and not overwritten", async (t) => {
  const person = await visitor(t);
  await person.context.addInitScript(() => {
    globalThis.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("game", { create: true });
    globalThis.fox = async () =>
      (await (await showDirectoryPicker()).getDirectoryHandle("behaviours")).getFileHandle("fox.ron");
  });
  const tab = await person.open();
  const onDisk = () => tab.page.evaluate(async () => (await (await globalThis.fox()).getFile()).text()).catch(() => "");
  const saveElsewhere = (text) =>
    tab.page.evaluate(
      async (text) => new Blob([text]).stream().pipeTo(await (await globalThis.fox()).createWritable()),
      text,
    );
  await tab.menu("New project");
  await tab.answer("In a folder on disk…");
  await tab.titled("game");
  const original = await eventually("the file", onDisk);

  await saveElsewhere(original.replace("value: 110", "value: 55"));
  await tab.find("speed = 55");
  await tab.edit("fox", (text) => `// ours\n${text}`);
  await tab.press("Control+s");
  await eventually("the save", async () => (await onDisk()).startsWith("// ours"));
  await tab.reload();
  await tab.find("speed = 55");

  // From here on, the page does not get to look for changes.
  await tab.edit("fox", (text) => `// again\n${text}`);
  await tab.page.evaluate(() => {
    const usual = setTimeout;
    globalThis.setTimeout = (act, wait) => (wait >= 400 ? (globalThis.isBlind = true) : usual(act, wait));
  });
  await eventually("the last look", () => tab.page.evaluate(() => globalThis.isBlind));
  await saveElsewhere("// theirs");
  const ours = await tab.download(() => tab.press("Control+s"));
  assert.match(await tab.apology(), /Another program has just saved it/);
  assert.match(readFileSync(ours, "utf8"), /^\/\/ again/);
  assert.equal(await onDisk(), "// theirs");
});
