// What may come in from a zip, a link or a folder.

const MAX_FILES = 10_000;
const MAX_PATH = 500;
export const MEGABYTE = 1 << 20;

const OF_USE = /\.(ron|tmx|tsx|tx|tmj|tsj|tj|json|ldtk|ldtkl|map|png|gif|trec)$/i;

/** Whether the editor might read a file, which spares it most of a game's folder. */
export function isOfUse(name: string): boolean {
  return OF_USE.test(name);
}

export function isSkipped(name: string): boolean {
  return name.startsWith(".") || ["target", "node_modules", "__MACOSX"].includes(name);
}

/** The parts of a path that stays inside its project. */
export function partsOf(path: string): string[] {
  const parts = path.split(/[/\\]/).filter((part) => part !== "" && part !== ".");
  const shown = JSON.stringify(path.slice(0, 80));
  if (/^([/\\]|[a-z]:)/i.test(path) || parts.includes("..")) throw new Error(`${shown} lies outside the project.`);
  if (!parts.length || path.length > MAX_PATH || /\p{Cc}/u.test(path)) throw new Error(`${shown} is no file's name.`);
  return parts;
}

/** Counts what is taken in, and throws once it is too much. */
export class Budget {
  #files = 0;
  #bytes = 0;

  constructor(
    private readonly subject: string,
    private readonly megabytes: number = 256,
  ) {}

  countFile(bytes: number = 0): void {
    if (++this.#files > MAX_FILES) this.#refuse(`${MAX_FILES.toLocaleString("en")} files`);
    this.countBytes(bytes);
  }

  countBytes(bytes: number): void {
    if ((this.#bytes += bytes) > this.megabytes * MEGABYTE) this.#refuse(`${this.megabytes} MB`);
  }

  /** Passes a stream on, and breaks it off at the limit. */
  meter(): TransformStream<Uint8Array, Uint8Array> {
    return new TransformStream({
      transform: (chunk, stream) => {
        this.countBytes(chunk.length);
        stream.enqueue(chunk);
      },
    });
  }

  #refuse(limit: string): never {
    throw new Error(`${this.subject} holds more than ${limit}, which is the limit in a browser.`);
  }
}
