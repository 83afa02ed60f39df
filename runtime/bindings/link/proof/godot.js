// Usage: node godot.js PROJECT COMMAND...
// With its project setting on and no key given, the Tower sample must link to an editor of the same user, and to no other's.
import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Studio, start, until } from "./harness.js";

const [project, ...command] = process.argv.slice(2);

test("a game in Godot finds the editor's token, and its answers explain its bots", async (context) => {
  writeFileSync(join(project, "override.cfg"), "[tropism]\ndebug/link_to_editor=true\n");
  const stranger = join(project, ".stranger");
  mkdirSync(stranger, { recursive: true });
  writeFileSync(join(stranger, "link-token"), "0".repeat(32));
  const studio = Object.assign(new Studio(), { context, folder: project, address: "127.0.0.1:7683" });
  await studio.startEditor();

  const refused = start(context, command, { TROPISM_HOME: stranger });
  let printed = "";
  refused.child.stdout.on("data", (text) => (printed += text));
  await until("the editor refuses it", () => printed.includes("the token is wrong"));
  await refused.kill();

  start(context, command, { TROPISM_HOME: join(project, ".home") });
  // They have a way to go only from Godot's answers, so the editor must have had those to agree about every step.
  const report = await studio.report(
    (it) => it.last.tick > 120 && it.last.bots.some((bot) => Math.hypot(...bot.velocity) > 0),
  );
  assert.equal(report.last.bots.length, 3);
  appendFileSync(join(project, "tower/guard.ron"), "// Edited.\n");
  await studio.report((it) => it.changes > report.changes);
});
