// Builds the C ABI for WebAssembly, and puts it in dist/ with the licences.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const GOAL = 300_000;

const cargo = (line) => execFileSync("cargo", line.split(" "), { stdio: ["ignore", "pipe", "inherit"] });
cargo("build --locked -p tropism-c --profile wasm --target wasm32-unknown-unknown");
const target = JSON.parse(cargo("metadata --no-deps --format-version 1")).target_directory;

mkdirSync("dist", { recursive: true });
copyFileSync(`${target}/wasm32-unknown-unknown/wasm/tropism_c.wasm`, "dist/tropism.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../../${licence}`, `dist/${licence}`);

const gzipped = gzipSync(readFileSync("dist/tropism.wasm"), { level: 9 }).length;
console.log(`tropism.wasm is ${gzipped} bytes gzipped`);
if (gzipped >= GOAL) console.warn(`warning: that misses the goal of ${GOAL} by ${gzipped - GOAL}`);
