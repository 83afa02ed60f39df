// Builds the C ABI for WebAssembly, and puts it in dist/ with the licences.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import binaryen from "binaryen";

// In bytes, gzipped.
const CEILING = 595_000;

// A panic reaches JavaScript as a bare trap, so the code that words one is of no use.
const PANICS = /4core9panicking|(_fail|_failed|capacity_overflow|raw_vec12handle_error|panic_already\w+)17h/;

/** @param {string} line */
function cargo(line) {
  // What must be inlined for speed is marked so.
  const flags = "--cfg tropism_without_docs -Cllvm-args=-inline-threshold=20";
  const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: flags };
  return execFileSync("cargo", line.split(" "), { env, stdio: ["ignore", "pipe", "inherit"] });
}

/**
 * Blanks the file, line and column that each panic would have named.
 * @param {Buffer} bytes
 */
function withoutPlaces(bytes) {
  const module = binaryen.readBinary(bytes);
  // Its typings lack this.
  const read = /** @type {(segment: number) => { offset: number, data: ArrayBuffer }} */ (
    Reflect.get(module, "getDataSegmentInfo")
  );
  const { offset, data } = read(module.getDataSegment(".rodata"));
  const start = bytes.indexOf(new Uint8Array(data));
  const constants = bytes.subarray(start, start + data.byteLength);
  const original = Buffer.from(constants);
  for (let at = 0; at + 16 <= original.length; at += 4) {
    const [from, length] = [original.readUInt32LE(at) - offset, original.readUInt32LE(at + 4)];
    if (from >= 0 && length < 300 && /^[^\0]+\.rs\0$/.test(original.toString("latin1", from, from + length + 1))) {
      constants.fill(0, at, at + 16).fill(0, from, from + length);
    }
  }
  return bytes;
}

/** @param {Uint8Array} bytes */
function shrink(bytes) {
  const [module, { Features }] = [binaryen.readBinary(bytes), binaryen];
  // Its typings put this on a module.
  const functions = /** @type {binaryen.Module["Function"]} */ (Reflect.get(binaryen, "Function"));
  const memory = Features.BulkMemory | Features.BulkMemoryOpt | Features.MutableGlobals;
  module.setFeatures(
    memory | Features.SignExt | Features.NontrappingFPToInt | Features.Multivalue | Features.ReferenceTypes,
  );
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const found = module.getFunctionByIndex(index);
    const { name } = binaryen.getFunctionInfo(found);
    if (!name.includes("tropism") && PANICS.test(name)) functions.setBody(found, module.unreachable());
  }
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  // Inlining saves bytes, but costs more in gzip. That also gains from having copies of a function side by side.
  binaryen.setOneCallerInlineMaxSize(0);
  // The first kilobyte is the far end of the stack.
  binaryen.setLowMemoryUnused(true);
  module.runPasses(["gufa"]);
  module.optimize();
  module.runPasses(["flatten", "rereloop"]);
  module.optimize();
  module.optimize();
  module.runPasses(["reorder-functions-by-name", "strip-producers"]);
  return module.emitBinary();
}

cargo("build --locked -p tropism-c --profile wasm --target wasm32-unknown-unknown");
const target = JSON.parse(cargo("metadata --no-deps --format-version 1").toString()).target_directory;

mkdirSync("dist", { recursive: true });
const built = readFileSync(`${target}/wasm32-unknown-unknown/wasm/tropism_c.wasm`);
writeFileSync("dist/tropism.wasm", shrink(withoutPlaces(built)));
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../../${licence}`, `dist/${licence}`);

const gzipped = gzipSync(readFileSync("dist/tropism.wasm"), { level: 9 }).length;
console.log(`tropism.wasm is ${gzipped} bytes gzipped`);
if (gzipped > CEILING) throw new Error(`that is over the ceiling of ${CEILING}`);
