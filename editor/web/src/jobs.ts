// Long jobs, each in a worker of its own, so that to stop one is to end its worker.

import initialise, { work } from "editor-bindings";

import { type Bytes, Files, type Tree } from "./files";
import { setHost } from "./host";

interface Brief {
  program: WebAssembly.Module;
  order: Bytes;
  tree: Tree;
}

/** `null` says that the worker failed. */
type Message = Bytes | null;

export class Jobs {
  #running = new Map<number, { worker: Worker; messages: Message[] }>();
  #count = 0;

  constructor(
    private readonly program: WebAssembly.Module,
    private readonly files: Files,
  ) {}

  start(order: Bytes, paths: string[]): number {
    const [worker, messages] = [new Worker(import.meta.url, { type: "module" }), [] as Message[]];
    worker.onmessage = (event: MessageEvent<Message>) => messages.push(event.data);
    worker.onerror = () => messages.push(null);
    const tree = new Map(paths.filter((it) => this.files.has(it)).map((it) => [it, this.files.get(it) as Bytes]));
    worker.postMessage({ program: this.program, order: order.slice(), tree } satisfies Brief);
    this.#running.set(++this.#count, { worker, messages });
    return this.#count;
  }

  hear(job: number): Bytes | undefined {
    const message = this.#running.get(job)?.messages.shift();
    if (message === null) throw new Error("the worker failed");
    return message;
  }

  stop(job: number): void {
    this.#running.get(job)?.worker.terminate();
    this.#running.delete(job);
  }
}

export function serveOneJob(): void {
  self.onmessage = async ({ data }: MessageEvent<Brief>) => {
    setHost(new Files(data.tree), { tell: (message) => postMessage(message.slice()) });
    try {
      await initialise({ module_or_path: data.program });
      work(data.order);
    } catch (error) {
      console.error(error);
      postMessage(null);
    }
  };
}
