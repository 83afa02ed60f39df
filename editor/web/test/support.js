// Serves the built site, and drives it in Chromium. `.ci/web` sets SITE, WORK and TROPISM.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../../..");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
/** Not the root, since a host may put the site anywhere. */
const FOLDER = "/some/folder/";

export const scratch = () => mkdtempSync(join(process.env.WORK, "case-"));
export const tropism = (...words) => execFileSync(process.env.TROPISM, words, { encoding: "utf8", stdio: "pipe" });

export async function eventually(what, attempt, seconds = Number(process.env.PATIENCE ?? 90)) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(100)) {
    const found = await attempt();
    if (found) return found;
  }
  assert.fail(`never saw ${what}`);
}

async function serve() {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://site").pathname.slice(FOLDER.length) || "index.html";
    try {
      const bytes = readFileSync(join(process.env.SITE, path));
      response.writeHead(200, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" });
      response.write(bytes.subarray(0, bytes.length >> 1));
      await server.hold?.(path);
      response.end(bytes.subarray(bytes.length >> 1));
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  return server;
}

/** A browser with a profile of its own. The test fails if a page throws, or asks any other host for anything. */
export async function visitor(test) {
  const [server, profile, troubles] = [await serve(), scratch(), []];
  const address = `http://127.0.0.1:${server.address().port}${FOLDER}`;
  const launch = async () => {
    const context = await chromium.launchPersistentContext(profile, {
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--enable-unsafe-swiftshader"],
      permissions: ["clipboard-read", "clipboard-write"],
      viewport: { width: 1366, height: 768 },
    });
    await context.route(
      (url) => !url.href.startsWith(address),
      (route) => troubles.push(route.request().url()) && route.abort(),
    );
    context.on("weberror", (error) => troubles.push(error.error().stack));
    context.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    return context;
  };
  const self = {
    server,
    address,
    context: await launch(),
    async open(url = address) {
      const tab = new Tab(await self.context.newPage());
      await tab.page.goto(url);
      return tab.started();
    },
    async restart() {
      await self.context.close();
      self.context = await launch();
    },
  };
  test.after(async () => {
    const picture = join(process.env.WORK, `${test.name.replace(/\W+/g, "-").slice(0, 50)}.png`);
    await self.context.pages().at(-1).screenshot({ path: picture });
    await self.context.close();
    server.close().closeAllConnections();
    assert.deepEqual(troubles, []);
  });
  return self;
}

export class Tab {
  constructor(page) {
    this.page = page;
  }

  async started() {
    await this.page.waitForSelector("#loading", { state: "detached", timeout: 120_000 });
    await this.find("File");
    return this;
  }

  async reload() {
    await this.page.reload();
    return this.started();
  }

  /** Asking makes the editor draw, so it is asked again for that frame. */
  controls() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 2; frame++)
        await new Promise((drawn) => tropism.controls() && requestAnimationFrame(drawn));
      return tropism.controls();
    });
  }

  find(wanted, role) {
    const fits = ({ text, role: its }) => (wanted.test?.(text) ?? text === wanted) && (!role || its === role);
    const leftmost = (a, b) => a.box[0] - b.box[0] || a.box[1] - b.box[1];
    return eventually(wanted, async () => (await this.controls()).filter(fits).sort(leftmost)[0]);
  }

  async click(wanted, { role, ...options } = {}) {
    await this.find(wanted, role);
    // A menu or a panel may take a frame to find its place.
    const { box } = await this.find(wanted, role);
    await this.page.mouse.click((box[0] + box[2]) / 2, Math.min((box[1] + box[3]) / 2, box[1] + 20), options);
    await this.controls();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key).then(() => this.controls());
  }

  async menu(item) {
    await this.click("File");
    await this.click(item.test ? item : new RegExp(`^${item}`), { role: "Button" });
  }

  answer(name) {
    return this.page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  }

  titled(title) {
    return eventually(`the title ${title}`, async () => (await this.page.title()) === `${title} - Tropism`);
  }

  /** Closes the page's apology, and gives its text. */
  async apology() {
    const text = await this.page.getByRole("dialog", { name: "That did not work" }).locator("p").textContent();
    await this.answer("Close");
    return text;
  }

  /** Drops real files or folders, as the desktop would. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
    await session.detach();
  }

  /** The path of what `act` downloads. */
  async download(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download", { timeout: 90_000 }), act()]);
    const path = join(scratch(), basename(download.suggestedFilename()));
    await download.saveAs(path);
    return path;
  }

  /** The folder of the project, from its zip, as a program that is not ours unpacks it. */
  async project() {
    const zip = await this.download(() => this.menu("Download the project"));
    return join(this.unzip(zip), basename(zip, ".zip"));
  }

  unzip(zip) {
    const folder = scratch();
    execFileSync("unzip", ["-q", zip, "-d", folder]);
    return folder;
  }

  async newProject(name) {
    await this.menu("New project");
    await this.page.getByLabel("Name").fill(name);
    await this.answer("Keep in this browser");
    await this.titled(name);
  }

  async read(name) {
    await this.click(name, { clickCount: 2, role: "Button" });
    await this.find(new RegExp(`/${name}\\.ron`));
    return (await this.find(/./, "MultilineTextInput")).text;
  }

  /** Pastes over all the text of a file. */
  async edit(name, change) {
    const text = change(await this.read(name));
    await this.click(/./, { role: "MultilineTextInput" });
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.press("Control+a", "Control+v");
    await this.find(text, "MultilineTextInput");
  }

  async tick() {
    return Number((await this.find(/^\s*tick \d+\s*$/)).text.match(/\d+/)[0]);
  }

  /** It pauses, and saves the run. */
  async recording() {
    await this.press("Space");
    await this.click("Recording", { role: "Button" });
    await this.click("Save the recording…");
    return this.download(() => this.click("Save", { role: "Button" }));
  }
}
