// Links and zips, which anyone may have made.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { TextReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";

import { eventually, scratch, visitor } from "./support.js";

const linkOf = (shared) => `#link=${deflateSync(JSON.stringify(shared)).toString("base64url")}`;
const MOMENT = { format: 1, open: "a.ron", seed: 1, preset: null, tick: 5, bot: null, hash: 0 };
const linkTo = (files, moment) => linkOf({ moment: JSON.stringify({ ...MOMENT, ...moment }), files });

async function projectsOf(tab) {
  await tab.menu("Open…");
  await tab.page.getByRole("dialog").waitFor();
  const names = await tab.page.locator("li button:first-child").allTextContents();
  await tab.answer("Cancel");
  return names;
}

test("a link brings another browser to the same moment, beside its own work", async (t) => {
  const sender = await (await visitor(t)).open();
  await sender.press("n", "b");
  await eventually("a few seconds of play", async () => (await sender.tick()) > 150);
  await sender.press("Space");
  const [tick, bot] = [await sender.tick(), (await sender.find(/^#\d+$/)).text];
  await sender.menu("Share this moment");
  await sender.answer("Copy");
  const { hash } = new URL(
    await eventually("a link", () => sender.page.evaluate(() => navigator.clipboard.readText())),
  );
  assert.equal(JSON.parse(JSON.parse(inflateSync(Buffer.from(hash.slice(6), "base64url"))).moment).seed, 2);

  const person = await visitor(t);
  const own = await person.open();
  await own.newProject("survival from a link");
  await own.edit("fox", (text) => `// mine\n${text}`);
  await own.page.close();
  const tab = await person.open(`${person.address}${hash}).`);
  await tab.find("This is the moment that was shared");
  await tab.titled("survival from a link 2");
  assert.deepEqual([await tab.tick(), (await tab.find(/^#\d+$/)).text], [tick, bot]);
  assert.equal(tab.page.url(), person.address);
  await tab.menu("Open…");
  await tab.answer("survival from a link");
  await tab.titled("*survival from a link");
  assert.match(await tab.read("fox"), /^\/\/ mine/);
});

const STORED = readFileSync(join(import.meta.dirname, "link-format-1.txt"), "utf8").trim();

test("a stored link opens, and a bad one says why and leaves nothing", async (t) => {
  const tab = await (await visitor(t)).open();
  const follow = (hash) => tab.page.evaluate((hash) => (location.hash = hash), hash);
  await tab.press("Space");
  for (const [hash, message] of [
    [STORED.slice(0, -20), /damaged or cut short/],
    [linkOf(null), /damaged/],
    [linkTo({ "a.ron": 5 }), /damaged/],
    [linkTo({ "../Mine/a.ron": "" }), /outside the project/],
    [linkTo({ "a.ron": " ".repeat(50 << 20) }), /more than 4 MB/],
    [`#link=${"A".repeat(200_000)}`, /longer than 100000/],
    [linkTo({ "a.ron": "" }, { tick: 1e12 }), /the limit is 1000000/],
    [linkTo({ "a.ron": "" }, { format: 99 }), /newer/],
    [linkTo({ "a.txt": "" }), /no behaviour/],
  ]) {
    await follow(hash);
    assert.match(await tab.apology(), message);
  }
  assert.deepEqual(await projectsOf(tab), []);
  await follow(STORED);
  await tab.titled("stalker from a link");
  await eventually("its tick", async () => (await tab.tick()) === 12);

  const name = "<img src=x onerror=alert(1)>";
  await follow(linkTo({ [`${name}.ron`]: "Behaviour()" }, { open: `${name}.ron` }));
  await tab.titled(`${name} from a link`);
  assert.ok((await projectsOf(tab)).includes(`${name} from a link`));
});

test("a bad zip says why and leaves nothing", async (t) => {
  const [tab, path] = [await (await visitor(t)).open(), join(scratch(), "bad.zip")];
  await tab.press("Space");
  const zip = async (files, options) => {
    const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
    for (const [name, text] of files) await writer.add(name, new TextReader(text));
    return Buffer.from(await writer.close());
  };
  const spoilt = await zip([["a.ron", "Behaviour()"]], { level: 0 });
  spoilt[spoilt.indexOf("Behaviour")] ^= 1;
  for (const [bytes, message] of [
    [Buffer.from("not a zip"), /bad.zip cannot be opened/],
    [spoilt, /cannot be opened/],
    [await zip([["../Mine/a.ron", ""]]), /outside the project|Unsafe/],
    [await zip(["a", "b", "c"].map((name) => [`${name}.ron`, " ".repeat(100 << 20)])), /more than 256 MB/],
    [await zip([["notes.txt", "hello"]]), /no behaviour/],
  ]) {
    writeFileSync(path, bytes);
    await tab.drop(path);
    assert.match(await tab.apology(), message);
  }
  assert.deepEqual(await projectsOf(tab), []);
});
