// What this browser keeps: projects, settings, unsaved text, and the way back to folders on disk.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

import type { Bytes, Changes, Tree } from "./files";

interface Schema extends DBSchema {
  files: { key: string; value: Bytes };
  folders: { key: string; value: FileSystemDirectoryHandle };
}

function allUnder(folder: string): IDBKeyRange {
  // "0" is the character after "/".
  return IDBKeyRange.bound(`${folder}/`, `${folder}0`, false, true);
}

export class Database {
  #tabs = new BroadcastChannel("tropism");

  private constructor(private readonly base: IDBPDatabase<Schema>) {}

  static async open(): Promise<Database> {
    const upgrade = (base: IDBPDatabase<Schema>): void => {
      base.createObjectStore("files");
      base.createObjectStore("folders");
    };
    return new Database(await openDB<Schema>("tropism", 1, { upgrade }));
  }

  onChangeInAnotherTab(take: (changes: Changes) => void): void {
    this.#tabs.onmessage = (event: MessageEvent<Changes>) => take(event.data);
  }

  async read(folder: string): Promise<Tree> {
    const { store } = this.base.transaction("files");
    const [paths, bytes] = await Promise.all([store.getAllKeys(allUnder(folder)), store.getAll(allUnder(folder))]);
    return new Map(paths.map((path, index) => [path, bytes[index]]));
  }

  paths(folder: string): Promise<string[]> {
    return this.base.getAllKeys("files", allUnder(folder));
  }

  /** All of them or none. */
  async write(changes: Changes): Promise<void> {
    const writing = this.base.transaction("files", "readwrite");
    const steps = [...changes].map(([path, bytes]) =>
      bytes ? writing.store.put(bytes, path) : writing.store.delete(path),
    );
    // Otherwise it would wait for this page to hear of each step, and the page may be closing.
    writing.commit();
    await Promise.all([...steps, writing.done]);
    this.#tabs.postMessage(changes);
  }

  async folders(): Promise<Map<string, FileSystemDirectoryHandle>> {
    const { store } = this.base.transaction("folders");
    const [roots, handles] = await Promise.all([store.getAllKeys(), store.getAll()]);
    return new Map(roots.map((root, index) => [root, handles[index]]));
  }

  async keepFolder(root: string, handle: FileSystemDirectoryHandle): Promise<void> {
    await this.base.put("folders", handle, root);
  }

  /** A folder on disk is only forgotten. */
  async delete(root: string): Promise<void> {
    await Promise.all([this.base.delete("files", allUnder(root)), this.base.delete("folders", root)]);
  }
}
