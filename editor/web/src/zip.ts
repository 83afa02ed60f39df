import {
  BlobReader,
  BlobWriter,
  Uint8ArrayReader,
  ZipReader,
  ZipWriter,
  configure,
} from "@zip.js/zip.js/lib/zip-core-native.js";

import type { Tree } from "./files";
import { Budget, isSkipped, partsOf } from "./limits";

// The browser's own streams already work a piece at a time.
configure({ useWebWorkers: false });

export async function pack(tree: Tree): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter("application/zip"));
  for (const [path, bytes] of tree) await zip.add(path, new Uint8ArrayReader(bytes));
  return zip.close();
}

/** It counts the bytes that come out, since a zip may lie about its sizes. */
export async function unpack(file: File): Promise<Tree> {
  const [tree, budget] = [new Map() as Tree, new Budget("It")];
  try {
    for await (const entry of new ZipReader(new BlobReader(file)).getEntriesGenerator()) {
      if (entry.directory) continue;
      budget.countFile();
      const parts = partsOf(entry.filename);
      if (parts.some(isSkipped)) continue;
      const [path, { readable, writable }] = [parts.join("/"), budget.meter()];
      if (tree.has(path)) throw new Error(`It holds two files called ${path}.`);
      const chunks: Uint8Array[] = [];
      const gathering = readable.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
      await Promise.all([gathering, entry.getData(writable, { checkSignature: true })]);
      tree.set(path, new Uint8Array(await new Blob(chunks as BlobPart[]).arrayBuffer()));
    }
  } catch (error) {
    throw new Error(`${file.name} cannot be opened. ${(error as Error).message}`, { cause: error });
  }
  return tree;
}
