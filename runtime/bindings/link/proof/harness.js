// Real editors and games, as processes on loopback. `.ci/link` sets TROPISM and runs the tests.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** Gives the first truthy answer. The limit only keeps a failure from hanging. */
export async function until(what, ask) {
  for (const started = Date.now(); Date.now() - started < 90_000; await sleep(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`it never happened: ${what}`);
}

/** A process that ends with the test. `lines` are the JSON lines that it has printed. */
export function start(context, [command, ...values], env) {
  const child = spawn(command, values, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  const running = { child, lines: [], errors: "", kill: () => (child.kill("SIGKILL"), closed) };
  createInterface(child.stdout).on("line", (line) => /^\{.*\}$/.test(line) && running.lines.push(JSON.parse(line)));
  child.stderr.on("data", (text) => (running.errors += text));
  context.after(running.kill);
  return running;
}

/** A copy of one folder of the sample behaviours, its bundle, and an editor on it. */
export class Studio {
  static async open(context, sample) {
    const studio = Object.assign(new Studio(), { context, folder: mkdtempSync(join(tmpdir(), "tropism-link-")) });
    context.after(() => rmSync(studio.folder, { recursive: true, force: true }));
    [studio.files, studio.bundle] = [join(studio.folder, "behaviours", sample), join(studio.folder, "bots.tropism")];
    cpSync(new URL(`../../../../behaviours/${sample}`, import.meta.url), studio.files, { recursive: true });
    execFileSync(process.env.TROPISM, ["export", studio.files, "-o", studio.bundle]);
    await studio.startEditor();
    return studio;
  }

  /** The first one picks a free port, and later ones take the same. */
  async startEditor() {
    const command = [process.env.TROPISM, "link", this.folder, "--json", "--listen", this.address ?? "0"];
    this.editor = start(this.context, command, { TROPISM_HOME: join(this.folder, ".home") });
    const { listening, key } = await until("the editor listens", () => this.editor.lines[0]);
    assert.equal(key, this.key ?? key);
    [this.address, this.key] = [listening, key];
  }

  edit(file, from, to) {
    const text = readFileSync(join(this.files, file), "utf8");
    assert.ok(text.includes(from), `${file} has no ${from}`);
    writeFileSync(join(this.files, file), text.replace(from, to));
  }

  /** Waits for a line of news, and forgets all that the editor printed up to it. */
  async hears(words) {
    const index = await until(words, () => 1 + this.editor.lines.findIndex((line) => line.news?.includes(words)));
    this.editor.lines.splice(0, index);
  }

  /** The next report that passes the test. In it, every step must have come out as the game had it. */
  async report(passes = () => true) {
    const seen = this.editor.lines.length;
    const find = () => this.editor.lines.slice(seen).find((line) => line.last?.bots.length && passes(line));
    const report = await until("the editor reports", find);
    assert.deepEqual(report.differing, []);
    return report;
  }

  /** Compares the editor's reasons for bot 0 with what the game itself says it did at that tick. */
  async agreesWith(velocityAt) {
    const { last } = await this.report((it) => Math.hypot(...it.last.bots[0].velocity) > 0);
    assert.equal(last.bots[0].id, 0);
    const velocity = await until("the game tells of that tick", () => velocityAt(last.tick));
    assert.deepEqual(last.bots[0].velocity.map(Math.fround), velocity.map(Math.fround));
  }
}
