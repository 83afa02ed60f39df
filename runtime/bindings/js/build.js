// Builds the C ABI for WebAssembly, and puts it in dist/ with the licences.
import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

// In bytes, gzipped.
const CEILING = 620_000;

/** @param {string} line */
const cargo = (line) => execFileSync("cargo", line.split(" "), { stdio: ["ignore", "pipe", "inherit"] });
cargo("build --locked -p tropism-c --profile wasm --target wasm32-unknown-unknown");
const target = JSON.parse(cargo("metadata --no-deps --format-version 1").toString()).target_directory;

mkdirSync("dist", { recursive: true });
const built = `${target}/wasm32-unknown-unknown/wasm/tropism_c.wasm`;
// Binaryen's inlining saves bytes, but costs more in gzip.
const passes = ["-O2", "--one-caller-inline-max-function-size=0"];
const features = ["bulk-memory", "sign-ext", "nontrapping-float-to-int", "multivalue", "reference-types"];
if (spawnSync("wasm-opt", ["--version"]).error) {
  console.warn("warning: Binaryen's wasm-opt is not installed, so tropism.wasm is a twentieth larger");
  copyFileSync(built, "dist/tropism.wasm");
} else {
  execFileSync("wasm-opt", [...features.map((it) => `--enable-${it}`), ...passes, built, "-o", "dist/tropism.wasm"]);
}
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../../${licence}`, `dist/${licence}`);

const gzipped = gzipSync(readFileSync("dist/tropism.wasm"), { level: 9 }).length;
console.log(`tropism.wasm is ${gzipped} bytes gzipped`);
if (gzipped > CEILING) throw new Error(`that is over the ceiling of ${CEILING}`);
