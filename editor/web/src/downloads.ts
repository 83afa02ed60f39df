import { type Bytes, type Tree, nameOf, stemOf } from "./files";
import { pack } from "./zip";

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let waiting: Tree = new Map();

/** Files of one frame go in one zip, since browsers stop a page that downloads several. */
export function handOver(path: string, bytes: Bytes): void {
  if (waiting.set(path, bytes).size > 1) return;
  queueMicrotask(async () => {
    const tree = waiting;
    waiting = new Map();
    if (tree.size === 1) download(nameOf(path), new Blob([bytes]));
    else download(`${stemOf(path)}.zip`, await pack(tree));
  });
}
