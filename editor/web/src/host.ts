// What the editor asks of the page: see `editor/src/platform/web/host.rs`. It is in the middle of a frame when it
// asks, so none of these may call it back at once.

import type { Bytes, Files } from "./files";

export type Errand = "Open" | "Start" | "SaveAs" | "Zip" | "Link" | "Manual";

export interface Host {
  read(path: string): Bytes | undefined;
  has(path: string): boolean;
  under(folder: string): string[];
  write(path: string, bytes: Bytes): boolean;
  remove(path: string): void;
  startJob(order: Bytes, paths: string[]): number;
  hearFromJob(job: number): Bytes | undefined;
  stopJob(job: number): void;
  tell(message: Bytes): void;
  ask(errand: Errand): void;
  apologise(cause: string): void;
  opened(path: string, title: string): void;
}

/** Bytes from the editor are a view of its memory, so whoever keeps them must copy them. */
export function setHost(files: Files, rest: Partial<Host>): void {
  const host: Partial<Host> = {
    read: (path) => files.get(path),
    has: (path) => files.has(path),
    under: (folder) => files.under(folder),
    ...rest,
  };
  Object.assign(globalThis, { host });
}
