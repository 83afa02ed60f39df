// The WebAssembly module, which exports the C ABI, and the scratch memory that arguments pass through.

const ABI_VERSION = 1;
const FIRST_SCRATCH_WORDS = 1024;
const CODES = ["invalid-argument", "stale-handle", "wrong-entity", "unknown-name", "damaged", "internal"] as const;

/** A later release may add to these. */
export type ErrorCode = (typeof CODES)[number];

/** Why a call was refused. A refused call changes nothing. */
export class TropismError extends Error {
  override name = "TropismError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export type Argument = number | bigint;
type Exports = { memory: WebAssembly.Memory } & Record<`tropism_${string}`, (...values: Argument[]) => number>;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class Native {
  #view: DataView;
  /** The newest block of scratch comes last. The others go once nothing points into them. */
  #blocks: { start: number; words: number }[] = [];
  #next = 0;
  #end = 0;

  constructor(private readonly exports: Exports) {
    this.#view = new DataView(exports.memory.buffer);
  }

  /** Ask for it again after any call or `reserve`, since memory may have moved. */
  get view(): DataView {
    if (this.#view.buffer !== this.exports.memory.buffer) this.#view = new DataView(this.exports.memory.buffer);
    return this.#view;
  }

  /** Gives up the scratch of earlier calls. */
  reset(): this {
    if (this.#blocks.length > 1) {
      for (const { start, words } of this.#blocks.splice(0, this.#blocks.length - 1))
        this.exports.tropism_dealloc(start, words);
    }
    this.#next = this.#blocks[0]?.start ?? 0;
    return this;
  }

  reserve(length: number): number {
    const needed = Math.ceil(length / 8);
    if (this.#next + needed * 8 > this.#end) {
      const words = Math.max(needed, 2 * (this.#blocks.at(-1)?.words ?? FIRST_SCRATCH_WORDS));
      this.#next = this.exports.tropism_alloc(words) >>> 0;
      this.#end = this.#next + words * 8;
      this.#blocks.push({ start: this.#next, words });
    }
    this.#next += needed * 8;
    return this.#next - needed * 8;
  }

  /** Calls `tropism_<name>`, and throws if it fails. */
  call(name: string, ...values: Argument[]): void {
    let status: number;
    try {
      status = this.exports[`tropism_${name}`](...values);
    } catch (error) {
      // WebAssembly cannot unwind, so a panic or a want of memory arrives as a trap.
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new TropismError("internal", `Tropism met a bug, or ran out of memory, in ${name}: ${error.message}`);
    }
    if (status !== 0)
      throw new TropismError(CODES[status - 1] ?? "internal", this.readText(this.exports.tropism_last_error() >>> 0));
  }

  putBytes(bytes: Uint8Array): number {
    const at = this.reserve(bytes.length);
    new Uint8Array(this.view.buffer).set(bytes, at);
    return at;
  }

  putText(text: string): number {
    if (typeof text !== "string" || text.includes("\0"))
      throw new TropismError("invalid-argument", `${JSON.stringify(text)} is not a name`);
    return this.putBytes(encoder.encode(`${text}\0`));
  }

  readPointer(at: number): number {
    return this.view.getUint32(at, true);
  }

  readText(at: number): string {
    const bytes = new Uint8Array(this.view.buffer, at);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}

/** An address, or the module's bytes, or the module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

let loaded: Native | undefined;

/** Loads the WebAssembly, by default from beside this file. Await it once, before anything else. */
export async function init(source: WasmSource = new URL("./tropism.wasm", import.meta.url)): Promise<void> {
  if (loaded) return;
  const content = typeof source === "string" || source instanceof URL ? await download(source) : source;
  const module = content instanceof WebAssembly.Module ? content : await WebAssembly.compile(content as BufferSource);
  const exports = (await WebAssembly.instantiate(module)).exports as Exports;
  if (exports.tropism_abi_version?.() !== ABI_VERSION)
    throw new Error("tropism.wasm is from another version of the package");
  loaded ??= new Native(exports);
}

async function download(address: string | URL): Promise<BufferSource> {
  // Asked for in this way, `fs` is hidden from bundlers.
  const files = String(address).startsWith("file:") && globalThis.process?.getBuiltinModule?.("node:fs");
  if (files) return new Uint8Array(files.readFileSync(new URL(address)));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot fetch ${address}: HTTP ${response.status}`);
  return response.arrayBuffer();
}

/** With its scratch free for one call. */
export function native(): Native {
  if (!loaded) throw new Error("Tropism is not loaded yet: `await init()` first");
  return loaded.reset();
}
