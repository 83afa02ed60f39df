import address from "editor-program";

import { MEGABYTE } from "./limits";

export function showStatus(text: string): void {
  (document.getElementById("status") as HTMLElement).textContent = text;
}

/** It compiles as it arrives. */
export async function loadProgram(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(address, import.meta.url));
  if (!response.ok || !response.body) throw new Error(`The server answered ${response.status} for ${address}.`);
  const bar = document.querySelector("progress") as HTMLProgressElement;
  const megabytes = (bytes: number): string => (bytes / MEGABYTE).toFixed(1);
  let loaded = 0;
  const meter = new TransformStream<BufferSource, BufferSource>({
    transform(chunk, stream) {
      bar.value = (loaded += chunk.byteLength) / PROGRAM_BYTES;
      showStatus(`Loading the editor: ${megabytes(loaded)} of ${megabytes(PROGRAM_BYTES)} MB`);
      stream.enqueue(chunk);
    },
    flush: () => showStatus("Starting…"),
  });
  const program = response.body.pipeThrough(meter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(program, { headers: { "Content-Type": "application/wasm" } }));
}
