// The projects that this browser knows. Each way in gives the path that the editor should open.

import { checkMoment, makeProjectOf } from "editor-bindings";

import { type Tree, inFolder, nameOf, stemOf } from "./files";
import { readLink } from "./links";
import { FOLDERS, PROJECTS, type Storage, rootOf } from "./storage";

const LAST = "tropism-last-project";
const MAX_NAME = 60;

/** What this tab had open, or else any tab. It is empty for the samples. */
export function lastPlace(): string {
  return sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST) ?? "";
}

export function rememberPlace(place: string): void {
  for (const store of [sessionStorage, localStorage]) store.setItem(LAST, place);
}

export class Projects {
  constructor(private readonly storage: Storage) {}

  async roots(): Promise<string[]> {
    const { database } = this.storage;
    return [...new Set((await database.paths(PROJECTS)).map(rootOf)), ...(await database.folders()).keys()];
  }

  async #unusedRoot(parent: string, wanted: string): Promise<string> {
    const name =
      wanted
        .replace(/[/\\\p{Cc}]/gu, " ")
        .replace(/^[. ]+/, "")
        .slice(0, MAX_NAME)
        .trim() || "Untitled";
    const taken = new Set(await this.roots());
    for (let count = 1; ; count++) {
      const root = `${parent}/${name}${count > 1 ? ` ${count}` : ""}`;
      if (!taken.has(root) && this.storage.files.under(root).length === 0) return root;
    }
  }

  /** An empty folder in the browser, which is never one that has work in it. */
  async create(name: string): Promise<string> {
    const root = await this.#unusedRoot(PROJECTS, name);
    await this.storage.mount(root);
    return root;
  }

  async createFrom(name: string, tree: Tree): Promise<string> {
    const root = await this.create(name);
    const { files } = this.storage;
    files.apply(inFolder(root, tree));
    try {
      const path = makeProjectOf(root);
      for (const [file, bytes] of inFolder(root, tree)) this.storage.write(file, bytes);
      return path;
    } catch (error) {
      this.storage.unmount(root);
      throw new Error(String(error).replaceAll(`${root}/`, ""), { cause: error });
    }
  }

  async createFromLink(hash: string): Promise<{ path: string; moment: string }> {
    const { moment, tree } = await readLink(hash);
    checkMoment(moment);
    const { open } = JSON.parse(moment) as { open: string };
    return { path: await this.createFrom(`${stemOf(open).slice(0, 40)} from a link`, tree), moment };
  }

  /** A browser asks leave for a folder again after a while, and only if a person has just clicked. */
  async reopen(root: string, mayAsk: boolean): Promise<string | undefined> {
    const handle = (await this.storage.database.folders()).get(root);
    const leave = mayAsk
      ? handle?.requestPermission({ mode: "readwrite" })
      : handle?.queryPermission({ mode: "readwrite" });
    if (handle && (await leave) !== "granted") return undefined;
    await this.storage.mount(root, handle);
    if (handle) return root;
    if (this.storage.files.under(root).length === 0) throw new Error(`This browser no longer has ${nameOf(root)}.`);
    return makeProjectOf(root);
  }

  /** Nothing if the person closes the browser's dialog. */
  async pickFolder(): Promise<string | undefined> {
    const handle = await showDirectoryPicker({ id: "project", mode: "readwrite" }).catch((error: DOMException) =>
      error.name === "AbortError" ? undefined : Promise.reject(error),
    );
    if (!handle) return undefined;
    let root: string | undefined;
    for (const [known, other] of await this.storage.database.folders())
      if (await handle.isSameEntry(other)) root = known;
    root ??= await this.#unusedRoot(FOLDERS, handle.name);
    await this.storage.mount(root, handle);
    await this.storage.database.keepFolder(root, handle);
    return root;
  }

  async delete(root: string): Promise<void> {
    this.storage.unmount(root);
    await this.storage.database.delete(root);
  }
}
