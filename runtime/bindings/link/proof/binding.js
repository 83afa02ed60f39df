// Usage: node binding.js SAMPLE FILE COMMAND...
// The command, given a bundle of that folder of behaviours, must link and take an edit to that file.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Studio, start } from "./harness.js";

const [sample, file, ...command] = process.argv.slice(2);

test(`the ${sample} game links, and reloads ${file}`, async (context) => {
  const studio = await Studio.open(context, sample);
  start(context, [...command, studio.bundle], { TROPISM_LINK: studio.key });
  await studio.report((it) => it.changes === 0);
  appendFileSync(join(studio.files, file), "// Edited.\n");
  await studio.report((it) => it.changes > 0);
});
