// A folder on disk, of which the editor has a copy. A browser does not report changes, so it is looked over often.

import type { Bytes, Changes } from "./files";
import { Budget, isOfUse, isSkipped } from "./limits";

function stampOf(file: File): string {
  return `${file.lastModified} ${file.size}`;
}

/** A text editor that saves by renaming makes files come and go. */
function unlessGone(error: unknown): undefined {
  if (error instanceof DOMException && ["NotFoundError", "NotReadableError"].includes(error.name)) return;
  throw error;
}

export class Folder {
  /** Of each file as it was last read or written, by its whole path. */
  #stamps = new Map<string, string>();

  constructor(
    readonly root: string,
    private readonly handle: FileSystemDirectoryHandle,
  ) {}

  /** What differs from the last time. `accept` must be called if the changes are taken. */
  async scan(): Promise<{ changes: Changes; accept: () => void }> {
    const [found, budget] = [new Map<string, File>(), new Budget(this.handle.name)];
    const walk = async (folder: FileSystemDirectoryHandle, path: string): Promise<void> => {
      const steps: Promise<unknown>[] = [];
      for await (const [name, entry] of folder.entries()) {
        if (isSkipped(name)) continue;
        if (entry.kind === "directory") {
          budget.countFile();
          await walk(entry, `${path}/${name}`).catch(unlessGone);
        } else if (isOfUse(name)) {
          budget.countFile();
          steps.push(entry.getFile().then((file) => found.set(`${path}/${name}`, file), unlessGone));
        }
      }
      await Promise.all(steps);
    };
    await walk(this.handle, this.root);
    found.forEach((file) => budget.countBytes(file.size));
    const [changes, stamps] = [new Map() as Changes, new Map(this.#stamps)];
    for (const path of stamps.keys()) {
      if (!found.has(path) && isOfUse(path) && stamps.delete(path)) changes.set(path, undefined);
    }
    for (const [path, file] of found) {
      const bytes = stamps.get(path) !== stampOf(file) && (await file.arrayBuffer().catch(unlessGone));
      if (!bytes) continue;
      changes.set(path, new Uint8Array(bytes));
      stamps.set(path, stampOf(file));
    }
    return { changes, accept: () => (this.#stamps = stamps) };
  }

  /** It refuses if something else has saved the file since it was read. */
  async write(path: string, bytes: Bytes | undefined): Promise<void> {
    const parts = path.slice(this.root.length + 1).split("/");
    const name = parts.pop() as string;
    let folder = this.handle;
    for (const part of parts) folder = await folder.getDirectoryHandle(part, { create: true });
    const old = await folder.getFileHandle(name).then((file) => file.getFile(), unlessGone);
    const known = this.#stamps.get(path);
    // Should this fail, the next scan brings back what is really there.
    this.#stamps.set(path, "");
    if (old && stampOf(old) !== known) throw new Error("Another program has just saved it.");
    if (!bytes) return folder.removeEntry(name).catch(unlessGone);
    const file = await folder.getFileHandle(name, { create: true });
    await new Blob([bytes]).stream().pipeTo(await file.createWritable());
    this.#stamps.set(path, stampOf(await file.getFile()));
  }
}
