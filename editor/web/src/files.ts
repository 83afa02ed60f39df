// The files that the editor sees. It reads them in the middle of a frame, so they are all in memory.

export type Bytes = Uint8Array<ArrayBuffer>;
/** Files, by their paths within a folder. */
export type Tree = Map<string, Bytes>;
/** The new bytes of each file, or none if it is gone. */
export type Changes = Map<string, Bytes | undefined>;

export class Files {
  #bytes: Tree;

  constructor(bytes: Tree = new Map()) {
    this.#bytes = bytes;
  }

  get(path: string): Bytes | undefined {
    return this.#bytes.get(path);
  }

  has(path: string): boolean {
    return this.#bytes.has(path);
  }

  under(folder: string): string[] {
    const start = folder.endsWith("/") ? folder : `${folder}/`;
    return [...this.#bytes.keys()].filter((path) => path.startsWith(start)).sort();
  }

  apply(changes: Changes): void {
    for (const [path, bytes] of changes) {
      if (bytes) this.#bytes.set(path, bytes);
      else this.#bytes.delete(path);
    }
  }

  tree(folder: string): Tree {
    return new Map(this.under(folder).map((path) => [path.slice(folder.length + 1), this.#bytes.get(path) as Bytes]));
  }

  forget(folder: string): void {
    for (const path of this.under(folder)) this.#bytes.delete(path);
  }
}

export function inFolder(folder: string, tree: Tree): Tree {
  return new Map([...tree].map(([path, bytes]) => [`${folder}/${path}`, bytes]));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function stemOf(path: string): string {
  return nameOf(path).replace(/\.[^.]*$/, "");
}
