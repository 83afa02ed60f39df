// Prints each recording's hash, and fails if a tick comes out otherwise than it was stored.
import { readFileSync } from "node:fs";
import { init, replay } from "tropism";

await init();
for (const path of process.argv.slice(2)) {
  const { hash, differing } = replay(readFileSync(path));
  if (differing > 0) throw new Error(`${path}: ${differing} ticks differ`);
  console.log(hash);
}
