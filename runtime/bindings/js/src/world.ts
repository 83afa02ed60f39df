import { type Argument, type Native, native } from "./native.js";
import * as structs from "./structs.js";
import { type Names, SIZES, type Slice, toId, toTeam } from "./structs.js";
import type {
  Action,
  Answer,
  Attempt,
  Bounds,
  Crossing,
  DebugLine,
  Grid,
  Id,
  Intent,
  Motion,
  OrderReport,
  Piece,
  Question,
  Route,
  Row,
  Spawn,
  Value,
  Vec2,
  Verdict,
  Wall,
  WorldEvent,
} from "./types.js";

type Reader<T> = (view: DataView, at: number, names: Names) => T;
/** Writes a call's arguments into scratch memory, and lists them. */
type Arguments = (wasm: Native) => Argument[];

const none: Arguments = () => [];
const forgotten = new FinalizationRegistry<number>((handle) => native().call("world_free", handle));

/** Bots, and what the game has told them. Write what has changed, call `step`, then read the intents. */
export class World {
  #handle = 0;
  #names = new Map<number, string>();

  /** The seed decides every random draw. */
  constructor(seed: number | bigint = 0) {
    this.#open("world_new", () => [BigInt(seed)]);
  }

  /** The world that `save` saved. It goes on exactly as that one would have. */
  static restore(save: Uint8Array | ArrayBuffer): World {
    const world = new World();
    world.free();
    world.#open("world_restore", (wasm) => structs.putData(wasm, save));
    return world;
  }

  /** Releases its memory now, rather than when it is collected. */
  free(): void {
    forgotten.unregister(this);
    this.#call("world_free", none);
    this.#handle = 0;
  }

  /** Adds the behaviours of a bundle. Call it again to reload: bots keep their memory by name. */
  loadBundle(bundle: Uint8Array | ArrayBuffer): void {
    this.#call("load_bundle", (wasm) => structs.putData(wasm, bundle));
  }

  /** An id that is used again inherits nothing. */
  spawn(id: Id, spawn: Spawn = {}): void {
    this.#call("spawn", (wasm) => [toId(id), structs.putSpawn(wasm, spawn)]);
  }

  despawn(id: Id): void {
    this.#call("despawn", () => [toId(id)]);
  }

  setMotions(motions: readonly Motion[]): void {
    this.#call("set_motions", (wasm) => structs.putMotions(wasm, motions));
  }

  /** One attribute of many entities. */
  setNumbers(attribute: string, ids: ArrayLike<Id>, numbers: ArrayLike<number>): void {
    this.#call("set_numbers", (wasm) => [
      wasm.putText(attribute),
      ...structs.putIds(wasm, ids),
      ...structs.putNumbers(wasm, numbers),
    ]);
  }

  /** Something that behaviours list under `reads`. */
  setAttribute(id: Id, attribute: string, value: Value): void {
    this.#call("set_attribute", (wasm) => [toId(id), wasm.putText(attribute), structs.putValue(wasm, value)]);
  }

  /** A bot's follows its intent unless it is set. */
  setHeading(id: Id, { x, y }: Vec2): void {
    this.#call("set_heading", () => [toId(id), x, y]);
  }

  /** A bot's follows its intent unless it is set. */
  setFacing(id: Id, { x, y }: Vec2): void {
    this.#call("set_facing", () => [toId(id), x, y]);
  }

  setRadius(id: Id, radius: number): void {
    this.#call("set_radius", () => [toId(id), radius]);
  }

  setTeam(id: Id, team: number): void {
    this.#call("set_team", () => [toId(id), toTeam(team)]);
  }

  setTags(id: Id, tags: readonly string[]): void {
    this.#call("set_tags", (wasm) => [toId(id), ...structs.putTexts(wasm, tags)]);
  }

  /** The entity starts afresh with this behaviour, or stops being a bot. */
  setBehaviour(id: Id, behaviour: string | null): void {
    this.#call("set_behaviour", (wasm) => [toId(id), behaviour === null ? 0 : wasm.putText(behaviour)]);
  }

  /** Gives one bot a list of entities, such as those that it can see. It stands until it is supplied again. */
  supply(id: Id, list: string, ids: ArrayLike<Id>): void {
    this.#call("supply", (wasm) => [toId(id), wasm.putText(list), ...structs.putIds(wasm, ids)]);
  }

  /** The edge of the world. Bots can sense it, but it stops nothing. */
  setBounds(bounds: Bounds | null): void {
    if (!bounds) this.#call("clear_bounds", none);
    else if ("min" in bounds)
      this.#call("set_box_bounds", () => [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]);
    else this.#call("set_circle_bounds", () => [bounds.center.x, bounds.center.y, bounds.radius]);
  }

  setWalls(walls: readonly Wall[]): void {
    this.#call("set_walls", (wasm) => structs.putWalls(wasm, walls));
  }

  /** Replaces the bounds and all the pieces with those of a `.level` file that `tropism export` wrote. */
  loadLevel(level: Uint8Array | ArrayBuffer): void {
    this.#call("load_level", (wasm) => structs.putData(wasm, level));
  }

  /** Replaces all the pieces. The bounds and the walls stay. */
  setLevel(pieces: readonly Piece[]): void {
    this.#call("set_level", (wasm) => structs.putPieces(wasm, pieces));
  }

  /** Adds pieces that have names, each in place of any with the same name. */
  setPieces(pieces: readonly Piece[]): void {
    this.#call("set_pieces", (wasm) => structs.putPieces(wasm, pieces));
  }

  removePiece(name: string): void {
    this.#call("remove_piece", (wasm) => [wasm.putText(name)]);
  }

  /** Turns a piece on, as when a door shuts, or off. */
  switchPiece(name: string, isOn: boolean): void {
    this.#call("switch_piece", (wasm) => [wasm.putText(name), Number(isOn)]);
  }

  /** How much planning one step may do, in counted work. It is 30,000 unless it is set. */
  setPlanningBudget(work: number): void {
    this.#call("set_planning_budget", () => [structs.whole("a planning budget", work, 0xffffffff)]);
  }

  /** Makes bots ask the game about up to so many lines and ways in each step. With 0, the level answers that kind. */
  setQuestionBudget(lines: number, ways: number): void {
    this.#call("set_question_budget", () => [lines, ways].map((it) => structs.whole("a budget", it, 0xffffffff)));
  }

  /** What bots asked in the last step. One that gets no answer is listed again for as long as it matters. */
  questions(): Question[] {
    return this.#list("questions", none, SIZES.question, structs.readQuestion);
  }

  /** Answers questions of this step or an earlier one. */
  answer(answers: readonly Answer[]): void {
    this.#call("answer", (wasm) => structs.putAnswers(wasm, answers));
  }

  /** Something that behaviours list under `globals`. */
  setGlobal(name: string, value: Value): void {
    this.#call("set_global", (wasm) => [wasm.putText(name), structs.putValue(wasm, value)]);
  }

  /** Makes something heard in the next step. */
  emit(name: string, event: WorldEvent): void {
    this.#call("emit", (wasm) => [wasm.putText(name), structs.putEvent(wasm, event)]);
  }

  /** The cells of a `Supplied` layer, for one team or for all. */
  setLayer(name: string, grid: Grid, team?: number): void {
    const whose = team === undefined ? -1 : toTeam(team);
    this.#call("set_layer", (wasm) => [
      wasm.putText(name),
      whose,
      structs.putGrid(wasm, grid),
      ...structs.putNumbers(wasm, grid.values),
    ]);
  }

  /** Overrides a param for every bot of a behaviour, present and future. `null` undoes that. */
  setParam(behaviour: string, name: string, value: number | boolean | null): void {
    this.#override("param", value, (wasm) => [wasm.putText(behaviour), wasm.putText(name)]);
  }

  /** Gives every behaviour the params of its preset of this name, or with `null`, those of its file. */
  setPreset(name: string | null): void {
    this.#call("set_preset", (wasm) => [name === null ? 0 : wasm.putText(name)]);
  }

  /** Overrides a param for one bot. `null` undoes that. */
  setBotParam(id: Id, name: string, value: number | boolean | null): void {
    this.#override("bot_param", value, (wasm) => [toId(id), wasm.putText(name)]);
  }

  /** Makes a bot think only in one step of every `steps`, from 1 to 3,600. In between, its intent stands. */
  setThinkInterval(id: Id, steps: number): void {
    this.#call("set_think_interval", () => [toId(id), structs.whole("`steps`", steps, 0xffffffff)]);
  }

  /** Lets every bot sense, decide and act, then moves time on by `dt` seconds. */
  step(dt: number): void {
    this.#call("step", () => [dt]);
  }

  intent(id: Id): Intent {
    return this.#get("intent", () => [toId(id)], SIZES.intent, structs.readIntent);
  }

  /** Of a bot that moves by `Drive`. Each is from -1 to 1, and 0 for any other bot. */
  pedals(id: Id): { throttle: number; steering: number } {
    const { x, y } = this.#get("pedals", () => [toId(id)], SIZES.vector, structs.readVector);
    return { throttle: x, steering: y };
  }

  /** Every bot's, in order of id. */
  intents(): Intent[] {
    return this.#list("intents", none, SIZES.intent, structs.readIntent);
  }

  /** Those of the last step, in order of id. */
  actions(): Action[] {
    return this.#list("actions", none, SIZES.action, structs.readAction);
  }

  /** The links that bots are taking, in order of id. */
  crossings(): Crossing[] {
    return this.#list("crossings", none, SIZES.crossing, structs.readCrossing);
  }

  route(id: Id): Route {
    let flag = 0;
    const points = this.#list(
      "route",
      (wasm) => [toId(id), (flag = wasm.reserve(4))],
      SIZES.vector,
      structs.readVector,
    );
    return { points, fallsShort: native().view.getUint32(flag, true) !== 0 };
  }

  /** One of the values under a fired action's `with`. */
  actionValue(action: Action, key: string): Value | string {
    const values: Arguments = (wasm) => [toId(action.id), wasm.putText(action.name), wasm.putText(key)];
    return this.#get("action_value", values, SIZES.value, structs.readValue);
  }

  /** Says that the game did not carry out an action, so it costs no cooldown. */
  refuse(action: Action): void {
    this.#call("refuse", (wasm) => [toId(action.id), wasm.putText(action.name)]);
  }

  /** Every state that a bot is in, each before those inside it. Those of its tracks are among them. */
  states(id: Id): string[] {
    return this.#list("states", () => [toId(id)], SIZES.pointer, structs.readName);
  }

  /** The actions of the last step that take time, in order of id. */
  attempts(): Attempt[] {
    return this.#list("attempts", none, SIZES.action, structs.readAttempt);
  }

  /** The attempts that bots gave up in the last step. Stop these before you begin any. */
  cancelled(): Attempt[] {
    return this.#list("cancelled", none, SIZES.action, structs.readAttempt);
  }

  /** Reports how an attempt went. One that is already over stays as it is. */
  finish({ id, name, number }: Attempt, hasSucceeded: boolean): void {
    const attempt = structs.whole("an attempt's number", number, 0xffffffff);
    this.#call("finish", (wasm) => [toId(id), wasm.putText(name), attempt, Number(hasSucceeded)]);
  }

  /** Gives a bot an order, and returns its number. Unless it is queued, it replaces all others. */
  order(id: Id, name: string, values: Readonly<Record<string, Value>> = {}, isQueued = false): number {
    const all: Arguments = (wasm) => [
      toId(id),
      wasm.putText(name),
      structs.putTexts(wasm, Object.keys(values))[0],
      ...structs.putValues(wasm, Object.values(values)),
      Number(isQueued),
    ];
    return this.#get("order", all, 4, (view, at) => view.getUint32(at, true));
  }

  /** Takes back all of a bot's orders. They get no report. */
  clearOrders(id: Id): void {
    this.#call("clear_orders", () => [toId(id)]);
  }

  /** The orders that ended in the last step, in order of id. */
  orderReports(): OrderReport[] {
    return this.#list("order_reports", none, SIZES.report, structs.readReport);
  }

  /** What a sense that picks, such as `Nearest` or `Best`, holds. */
  target(id: Id, sense: string): Value | string {
    return this.#get("target", (wasm) => [toId(id), wasm.putText(sense)], SIZES.value, structs.readValue);
  }

  /** The reasons that a bot would have in a step of `dt` seconds now, for the game to draw. */
  debugLines(id: Id, dt: number, arrowLength: number): DebugLine[] {
    return this.#list("debug_lines", () => [toId(id), dt, arrowLength], SIZES.line, structs.readLine);
  }

  /** The same reasons, as data. */
  explain(id: Id, dt: number): Row[] {
    return this.#list("explain", () => [toId(id), dt], SIZES.row, structs.readRow);
  }

  /** The params, presets, states, inputs, actions, orders and targets of a behaviour, or else of every one. */
  describe(behaviour?: string): Row[] {
    const name: Arguments = (wasm) => [behaviour === undefined ? 0 : wasm.putText(behaviour)];
    return this.#list("describe", name, SIZES.row, structs.readRow);
  }

  /** Inputs never supplied, misspelt or of the wrong type. Call it once a level is under way, not every step. */
  checkInputs(): string[] {
    return this.#sentences("check_inputs");
  }

  /** What went wrong in the last step without stopping it. */
  notices(): string[] {
    return this.#sentences("notices");
  }

  /** Everything that later steps depend on, behaviours included. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#bytes("save");
  }

  /** Becomes a copy of another world, to keep a moment or to roll back to one. It is far quicker than a save. */
  copyFrom(other: World): void {
    this.#call("copy_from", () => [other.#handle]);
  }

  /** Records for the editor to open. It keeps about the last `seconds`, or else all that has not been taken. */
  startRecording(seconds = 0): void {
    this.#call("start_recording", () => [seconds]);
  }

  /** All that has not been taken before. Joined together, these are a recording. */
  takeRecording(): Uint8Array<ArrayBuffer> {
    return this.#bytes("take_recording");
  }

  /** All that is still kept, as a recording of its own. */
  copyRecording(): Uint8Array<ArrayBuffer> {
    return this.#bytes("copy_recording");
  }

  /** @internal Puts a snapshot in the recording now, so that the editor can start from here. */
  requestKeyframe(): void {
    this.#call("request_keyframe", none);
  }

  /** Drops what has not been taken. */
  stopRecording(): void {
    this.#call("stop_recording", none);
  }

  #open(name: string, values: Arguments): void {
    const wasm = native();
    const out = wasm.reserve(4);
    wasm.call(name, ...values(wasm), out);
    this.#handle = wasm.readPointer(out);
    forgotten.register(this, this.#handle, this);
  }

  #call(name: string, values: Arguments): void {
    const wasm = native();
    wasm.call(name, this.#handle, ...values(wasm));
  }

  #override(what: string, value: number | boolean | null, values: Arguments): void {
    if (value === null) this.#call(`clear_${what}`, values);
    else this.#call(`set_${what}`, (wasm) => [...values(wasm), Number(value)]);
  }

  #get<T>(name: string, values: Arguments, size: number, read: Reader<T>): T {
    const wasm = native();
    const out = wasm.reserve(size);
    wasm.call(name, this.#handle, ...values(wasm), out);
    return read(wasm.view, out, this.#name);
  }

  #borrow(name: string, values: Arguments): Slice {
    const wasm = native();
    const out = wasm.reserve(8);
    wasm.call(name, this.#handle, ...values(wasm), out, out + 4);
    return [wasm.readPointer(out), wasm.readPointer(out + 4)];
  }

  #list<T>(name: string, values: Arguments, size: number, read: Reader<T>): T[] {
    const [items, view] = [this.#borrow(name, values), native().view];
    return structs.readEach(items, size, (at) => read(view, at, this.#name));
  }

  #bytes(name: string): Uint8Array<ArrayBuffer> {
    const lent = this.#borrow(name, none);
    return new Uint8Array(native().view.buffer, ...lent).slice();
  }

  #sentences(name: string): string[] {
    const text = native().readText(this.#get(name, none, 4, (view, at) => view.getUint32(at, true)));
    return text ? text.split("\n") : [];
  }

  #name: Names = (pointer) => {
    const name = this.#names.get(pointer) ?? native().readText(pointer);
    this.#names.set(pointer, name);
    return name;
  };
}

/** Works out every step of a recording again, and compares it with what was stored. */
export function replay(recording: Uint8Array | ArrayBuffer): Verdict {
  const wasm = native();
  const out = wasm.reserve(24);
  wasm.call("replay", ...structs.putData(wasm, recording), out);
  const [ticks, hash, differing] = new BigUint64Array(wasm.view.buffer, out, 3);
  return { ticks: Number(ticks), hash: hash.toString(16).padStart(16, "0"), differing: Number(differing) };
}
