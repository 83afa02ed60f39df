// A moment in the part of an address that is never sent to a server: JSON, deflated, in base64url.

import type { Tree } from "./files";
import { Budget, partsOf } from "./limits";

export const LINK = "#link=";
const MAX_CHARACTERS = 100_000;
const MAX_MEGABYTES = 4;

/** `moment` is JSON of the editor's own, which has the version of the format. */
export interface Shared {
  moment: string;
  files: Record<string, string>;
}

export async function makeLink({ moment, files }: Shared): Promise<string> {
  const json = new Blob([JSON.stringify({ moment, files })]);
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const text = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (text.length > MAX_CHARACTERS || json.size > MAX_MEGABYTES << 20) {
    throw new Error("These files are too large for a link. Send the project as a zip, or save a recording.");
  }
  return `${location.origin}${location.pathname}${LINK}${text}`;
}

async function inflate(text: string): Promise<string> {
  const packed = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let json = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    json += part.value;
    if (json.length > MAX_MEGABYTES << 20) throw new RangeError(`This link holds more than ${MAX_MEGABYTES} MB.`);
  }
  return json;
}

export async function readLink(hash: string): Promise<{ moment: string; tree: Tree }> {
  // A sentence's full stop or bracket often gets pasted along with it.
  const text = hash.slice(LINK.length, LINK.length + MAX_CHARACTERS + 10).replace(/[.,;:!?)\]]{1,4}$/, "");
  if (text.length > MAX_CHARACTERS) throw new Error(`This link is longer than ${MAX_CHARACTERS} characters.`);
  const damaged = new Error("This link is damaged or cut short. Some chats shorten a long one: ask for it in a file.");
  const shared: Partial<Shared> | null = await inflate(text)
    .then(JSON.parse)
    .catch((error: unknown) => Promise.reject(error instanceof RangeError ? error : damaged));
  if (typeof shared?.moment !== "string" || typeof shared.files !== "object" || !shared.files) throw damaged;
  const [tree, budget] = [new Map() as Tree, new Budget("This link")];
  for (const [path, content] of Object.entries(shared.files)) {
    if (typeof content !== "string") throw damaged;
    budget.countFile();
    tree.set(partsOf(path).join("/"), new TextEncoder().encode(content));
  }
  return { moment: shared.moment, tree };
}
