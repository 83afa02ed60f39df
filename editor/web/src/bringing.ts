// Reads what a person drops on the page or picks.

import { type Tree, stemOf } from "./files";
import { Budget, isOfUse, isSkipped } from "./limits";
import { unpack } from "./zip";

export interface Brought {
  name: string;
  tree: Tree;
  /** Single files, which may be meant for the project that is open. */
  isLoose: boolean;
}

async function* filesIn(entry: FileSystemEntry, budget: Budget): AsyncGenerator<[string, File]> {
  if (!entry.isDirectory) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return yield [entry.fullPath.slice(1), file];
  }
  budget.countFile();
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (entries.length === 0) return;
    for (const it of entries)
      if (!isSkipped(it.name) && (it.isDirectory || isOfUse(it.name))) yield* filesIn(it, budget);
  }
}

/** A folder that holds everything gives the project its name. */
function unwrapped(name: string, tree: Tree, isLoose: boolean): Brought {
  const paths = [...tree.keys()];
  const top = paths[0]?.split("/")[0];
  if (!top || !paths.every((path) => path.startsWith(`${top}/`))) return { name, tree, isLoose };
  return { name: top, tree: new Map([...tree].map(([path, it]) => [path.slice(top.length + 1), it])), isLoose };
}

export async function bring(things: (File | FileSystemEntry)[]): Promise<Brought> {
  const [found, budget] = [[] as [string, File][], new Budget("That")];
  for (const thing of things) {
    const files = thing instanceof File ? [[thing.name, thing] as const] : filesIn(thing, budget);
    for await (const [path, file] of files) {
      budget.countFile(file.size);
      found.push([path, file]);
    }
  }
  if (found.length === 1 && /\.zip$/i.test(found[0][0])) {
    return unwrapped(stemOf(found[0][0]), await unpack(found[0][1]), false);
  }
  const tree: Tree = new Map();
  for (const [path, file] of found) tree.set(path, new Uint8Array(await file.arrayBuffer()));
  const main = things.find((it) => /\.(ron|tmx|tmj|ldtk|map|trec)$/i.test(it.name)) ?? things[0];
  return unwrapped(
    stemOf(main.name),
    tree,
    things.every((it) => it instanceof File),
  );
}

/** It takes drops before the editor's canvas can, which would see no folders. */
export function onDrop(take: (things: (File | FileSystemEntry)[]) => void): void {
  const claim = (event: DragEvent): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("dragover", claim, true);
  addEventListener(
    "drop",
    (event) => {
      claim(event);
      const things = [...(event.dataTransfer?.items ?? [])].flatMap((item): (File | FileSystemEntry)[] => {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        return entry?.isDirectory ? [entry] : file ? [file] : [];
      });
      if (things.length > 0) take(things);
    },
    true,
  );
}
