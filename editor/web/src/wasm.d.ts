/** What `editor/src/ui/page` exports. Its errors are thrown as text. */
declare module "editor-bindings" {
  export default function initialise(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function makeProjectOf(folder: string): string;
  export function checkMoment(moment: string): void;
  export function work(order: Uint8Array): void;

  export class WebEditor {
    static start(canvas: HTMLCanvasElement, path?: string): Promise<WebEditor>;
    open(path: string): void;
    startProject(folder: string): void;
    saveAs(folder: string): void;
    openSweep(paths: string[]): void;
    filesChanged(): void;
    drafts(): string;
    share(): string;
    awaitMoment(folder: string, moment: string): void;
    controls(): string;
    failure(): string | undefined;
  }
}

/** The program, gzipped, since not every host would compress it. */
declare module "editor-program" {
  const address: string;
  export default address;
}

declare const PROGRAM_BYTES: number;
