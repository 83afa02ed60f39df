// Keeps the editor's files and their lasting copies alike, whether those are in the browser or on disk.

import type { Database } from "./database";
import { apologise } from "./dialogs";
import { handOver } from "./downloads";
import { type Bytes, type Changes, Files, nameOf } from "./files";
import { Folder } from "./folder";

export const HOME = "/home";
export const PROJECTS = "/projects";
export const FOLDERS = "/folders";
const DOWNLOADS = "Downloads/";
const SHORTEST_WAIT = 400;

/** The project that a path is in. */
export function rootOf(path: string): string {
  return path.startsWith(`${HOME}/`) ? HOME : path.split("/", 3).join("/");
}

export class Storage {
  readonly files = new Files();
  onChange: () => void = () => {};
  /** The roots that are in memory. Those with no `Folder` are in the database. */
  #mounted = new Map<string, Folder | undefined>();
  /** What the database has yet to take. */
  #owed: Changes = new Map();
  #unfinished = 0;
  #hasFailed = false;
  /** Work on disk takes turns, so that a scan never meets a file half written. */
  #turn: Promise<unknown> = Promise.resolve();
  #writes = 0;

  constructor(readonly database: Database) {
    database.onChangeInAnotherTab((changes) => {
      this.files.apply(new Map([...changes].filter(([path]) => this.#mounted.has(rootOf(path)))));
      this.onChange();
    });
  }

  get isAllKept(): boolean {
    return this.#unfinished === 0 && this.#owed.size === 0;
  }

  async mount(root: string, handle?: FileSystemDirectoryHandle): Promise<void> {
    if (this.#mounted.has(root)) return;
    const folder = handle && new Folder(root, handle);
    if (folder) {
      const { changes, accept } = await folder.scan();
      this.files.apply(changes);
      accept();
    } else {
      this.files.apply(await this.database.read(root));
      this.files.apply(new Map([...this.#owed].filter(([path]) => rootOf(path) === root)));
    }
    this.#mounted.set(root, folder);
    if (folder) void this.#watch(folder);
  }

  unmount(root: string): void {
    this.#mounted.delete(root);
    this.files.forget(root);
  }

  unmountAllBut(kept: string): void {
    for (const root of this.#mounted.keys()) if (root !== kept && root !== HOME) this.unmount(root);
  }

  /** False if that is no place for a file. */
  write(path: string, bytes: Bytes | undefined): boolean {
    if (bytes && path.startsWith(DOWNLOADS)) {
      handOver(path.slice(DOWNLOADS.length), bytes);
      return true;
    }
    if (!this.#mounted.has(rootOf(path)) || path === rootOf(path)) return false;
    this.files.apply(new Map([[path, bytes]]));
    const folder = this.#mounted.get(rootOf(path));
    if (folder) this.#writeToDisk(folder, path, bytes);
    else this.#owed.set(path, bytes);
    queueMicrotask(() => void this.#flush());
    if (rootOf(path) !== HOME) queueMicrotask(() => this.onChange());
    return true;
  }

  async #flush(): Promise<void> {
    const changes = this.#owed;
    if (changes.size === 0) return;
    this.#owed = new Map();
    this.#unfinished++;
    try {
      await this.database.write(changes);
      this.#hasFailed = false;
    } catch (error) {
      // They are tried again with the next change.
      for (const [path, bytes] of changes) {
        if (!this.#mounted.has(rootOf(path)) || this.files.get(path) === bytes) this.#owed.set(path, bytes);
      }
      const advice = "Use File > Download the project as a zip before you close this tab.";
      if (!this.#hasFailed) apologise(`This browser did not keep your work: ${(error as Error).name}.\n${advice}`);
      this.#hasFailed = true;
    }
    this.#unfinished--;
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  #writeToDisk(folder: Folder, path: string, bytes: Bytes | undefined): void {
    this.#unfinished++;
    this.#writes++;
    this.#inTurn(() => folder.write(path, bytes))
      .catch((error: Error) => {
        if (!bytes) return;
        handOver(nameOf(path), bytes);
        apologise(`${nameOf(path)} was not saved to its folder. ${error.message}\nYour version is in your downloads.`);
      })
      .finally(() => this.#unfinished--);
  }

  async #watch(folder: Folder): Promise<void> {
    for (let wait = SHORTEST_WAIT, isLost = false; ;) {
      await new Promise((wake) => setTimeout(wake, wait));
      if (this.#mounted.get(folder.root) !== folder) return;
      const [start, writes] = [performance.now(), this.#writes];
      try {
        await this.#inTurn(async () => {
          const { changes, accept } = await folder.scan();
          // What the editor has written meanwhile is newer than what was found.
          if (changes.size === 0 || writes !== this.#writes || this.#mounted.get(folder.root) !== folder) return;
          this.files.apply(changes);
          accept();
          this.onChange();
        });
        isLost = false;
      } catch (error) {
        if (!isLost) apologise(`${nameOf(folder.root)} cannot be read now. ${(error as Error).message}`);
        isLost = true;
      }
      wait = Math.max(SHORTEST_WAIT, 3 * (performance.now() - start));
    }
  }
}
