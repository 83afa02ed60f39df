// The link to the editor, as the entry `tropism/link`, so that a shipping build can leave it out.
// runtime/bindings/link/src/protocol.rs defines what is said.
import { TropismError } from "./native.js";
import type { World } from "./world.js";

const [VERSION, DEFAULT_ADDRESS] = [1, "127.0.0.1:7683"];
const [PIECE, MAX_MESSAGE, MAX_UNSENT, MAX_RING] = [256 << 10, 4 << 20, 4 << 20, 32 << 20];
const [REDIAL_MS, LEASE_MS, SILENCE_MS] = [500, 2000, 10_000];
// After failures, Firefox holds a new connection back for up to a minute.
const CONNECT_MS = 75_000;
const [RING_SECONDS, MAX_REQUESTS] = [30, 256];

type Request =
  ArrayBuffer | { type: "step" } | { type: "param"; behaviour: string; name: string; value: number | null };
type FromEditor =
  | Exclude<Request, ArrayBuffer>
  | { type: "welcome"; editor: string }
  | { type: "refused"; reason: string }
  | { type: "pace"; paused: boolean };

/** A link to the editor, which connects and reconnects by itself. */
export class Link {
  readonly #hello: string;
  readonly #address: string;
  readonly #timer: ReturnType<typeof setInterval>;
  #socket?: WebSocket;
  /** Set from the editor's welcome until the connection is lost. */
  #editor?: string;
  #refusal?: string;
  #hasLostEditor = false;
  #heardAt = 0;
  #pausedAt = -Infinity;
  #requests: Request[] = [];
  #stepsOwed = 0;
  #world?: World;
  #run = "";
  /** The editor that has been sent this run's past. */
  #briefed?: string;
  /** How much may be unsent. It is unset until a keyframe has been sent, and again once anything is dropped. */
  #allowance?: number;
  /** Those that the editor has overridden, to be undone if it goes. */
  #overrides = new Map<string, [behaviour: string, name: string]>();

  /** `name` is what the editor calls the game, and `key` is the one that the editor shows. */
  constructor(name: string, key: string) {
    const parts = /^([a-z0-9]{1,128})(?:@([\w.:[\]-]+:\d{1,5}))?$/i.exec(key.trim());
    if (!parts || !URL.canParse(`ws://${parts[2] ?? DEFAULT_ADDRESS}`))
      throw new TropismError("invalid-argument", "the link key must be TOKEN or TOKEN@HOST:PORT, as the editor shows");
    if (typeof WebSocket === "undefined")
      throw new TropismError("invalid-argument", "the link needs WebSocket: use Node 22, or --experimental-websocket");
    this.#hello = JSON.stringify({ type: "hello", version: VERSION, token: parts[1], name: name.slice(0, 100) });
    this.#address = `ws://${parts[2] ?? DEFAULT_ADDRESS}/`;
    this.#dial();
    this.#timer = setInterval(() => {
      const patience = this.#socket?.readyState === WebSocket.CONNECTING ? CONNECT_MS : SILENCE_MS;
      if (!this.#socket || performance.now() - this.#heardAt > patience) this.#dial();
    }, REDIAL_MS);
  }

  get isLinked(): boolean {
    return this.#editor !== undefined;
  }

  /** A sentence on how it stands, with the editor's reason if it was refused. */
  get status(): string {
    if (this.isLinked) return "linked to the editor";
    if (this.#refusal) return `the editor refused the link: ${this.#refusal}`;
    const isHeldBack = this.#socket?.readyState === WebSocket.CONNECTING && performance.now() - this.#heardAt > 3000;
    return isHeldBack ? "waiting for the editor; a browser can hold this back for a minute" : "waiting for the editor";
  }

  /**
   * Takes in the editor's changes, and sends what has happened. Call it before each tick, and keep calling it while
   * paused. False if the editor asks the game to leave this tick out.
   *
   * It makes the world record its last 30 seconds, unless it records already. Do not also call `takeRecording`.
   */
  update(world: World): boolean {
    if (world !== this.#world) this.#follow(world);
    if (this.#hasLostEditor) this.#undoOverrides(world);
    for (const request of this.#requests.splice(0)) {
      try {
        this.#obey(request, world);
      } catch (error) {
        if (!(error instanceof TropismError)) throw error;
        this.#socket?.send(JSON.stringify({ type: "trouble", text: error.message }));
      }
    }
    if (this.#socket && this.isLinked) this.#stream(world, this.#socket);

    const isPaused = performance.now() - this.#pausedAt < LEASE_MS;
    const runs = !isPaused || this.#stepsOwed > 0;
    this.#stepsOwed = isPaused ? Math.max(0, this.#stepsOwed - 1) : 0;
    return runs;
  }

  /** Disconnects for good. */
  close(): void {
    clearInterval(this.#timer);
    this.#hangUp();
  }

  #dial(): void {
    this.#hangUp();
    const socket = (this.#socket = new WebSocket(this.#address));
    this.#heardAt = performance.now();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#heardAt = performance.now();
      socket.send(this.#hello);
    };
    socket.onclose = () => this.#hangUp();
    socket.onmessage = ({ data }) => {
      this.#heardAt = performance.now();
      try {
        this.#hear(data);
      } catch {
        this.#hangUp();
      }
    };
  }

  #hangUp(): void {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    this.#socket = this.#editor = this.#allowance = undefined;
    [this.#requests, this.#pausedAt, this.#hasLostEditor] = [[], -Infinity, true];
  }

  #hear(data: string | ArrayBuffer): void {
    // A page cannot stop reading, so one that is not being updated starts again instead.
    const size = typeof data === "string" ? data.length : data.byteLength;
    if (size > MAX_MESSAGE || this.#requests.length >= MAX_REQUESTS) return this.#hangUp();
    if (typeof data !== "string") return void this.#requests.push(data);
    const message: FromEditor = JSON.parse(data);
    if (message.type === "welcome") [this.#editor, this.#refusal] = [message.editor, undefined];
    else if (message.type === "refused") this.#refusal = message.reason;
    else if (message.type === "pace") this.#pausedAt = message.paused ? performance.now() : -Infinity;
    else this.#requests.push(message);
  }

  #follow(world: World): void {
    if (world.copyRecording().length === 0) world.startRecording(RING_SECONDS);
    [this.#world, this.#run] = [world, Math.random().toString(16).slice(2)];
    this.#briefed = this.#allowance = undefined;
    this.#overrides.clear();
  }

  #undoOverrides(world: World): void {
    for (const [behaviour, name] of this.#overrides.values()) world.setParam(behaviour, name, null);
    this.#overrides.clear();
    this.#hasLostEditor = false;
  }

  #obey(request: Request, world: World): void {
    if (request instanceof ArrayBuffer) return world.loadBundle(request);
    if (request.type === "step") return void this.#stepsOwed++;
    const { behaviour, name, value } = request;
    const key = JSON.stringify([behaviour, name]);
    if (value !== null || this.#overrides.delete(key)) world.setParam(behaviour, name, value);
    if (value !== null) this.#overrides.set(key, [behaviour, name]);
  }

  #stream(world: World, socket: WebSocket): void {
    const send = (bytes: Uint8Array<ArrayBuffer>) => {
      for (let at = 0; at < bytes.length; at += PIECE) socket.send(bytes.subarray(at, at + PIECE));
    };
    if (socket.bufferedAmount > (this.#allowance ?? 0)) return void (this.#allowance = undefined);
    if (this.#allowance !== undefined) return send(world.takeRecording());

    // An editor that is new to this run gets the whole ring. One that is not gets a gap.
    world.takeRecording();
    const ring = this.#briefed === this.#editor ? undefined : world.copyRecording();
    const isWhole = ring !== undefined && ring.length <= MAX_RING;
    if (!isWhole) world.requestKeyframe();
    const past = isWhole ? ring : world.takeRecording();
    socket.send(JSON.stringify({ type: "begin", run: this.#run }));
    send(past);
    [this.#briefed, this.#allowance] = [this.#editor, past.length + MAX_UNSENT];
  }
}
