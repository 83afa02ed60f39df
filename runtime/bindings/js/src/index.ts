export { TropismError, init, type ErrorCode, type WasmSource } from "./native.js";
export type * from "./types.js";
export { World, replay } from "./world.js";
