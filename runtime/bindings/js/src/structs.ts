// The structs of tropism.h, by their offsets on wasm32.

import { type Native, TropismError } from "./native.js";
import type {
  Action,
  Answer,
  Attempt,
  Crossing,
  DebugLine,
  Grid,
  Id,
  Intent,
  Motion,
  OrderReport,
  Piece,
  Question,
  Row,
  Spawn,
  Value,
  Vec2,
  Wall,
  WorldEvent,
} from "./types.js";

const ZERO = { x: 0, y: 0 };
const [NOTHING, NUMBER, BOOL, VECTOR, ENTITY, TEXT, PATH] = [0, 1, 2, 3, 4, 5, 6];

export const SIZES = {
  value: 40,
  intent: 48,
  action: 16,
  line: 24,
  vector: 8,
  crossing: 32,
  report: 16,
  pointer: 4,
  question: 32,
  row: 64,
};

/** A pointer and a count. */
export type Slice = [number, number];
/** The name that a pointer stands for. */
export type Names = (pointer: number) => string;

/** WebAssembly would wrap or truncate any other number in silence. */
export function whole(what: string, number: number, most: number): number {
  if (Number.isInteger(number) && number >= 0 && number <= most) return number;
  throw new TropismError("invalid-argument", `${what} must be a whole number from 0 to ${most}, but is ${number}`);
}

export const toId = (id: Id) => BigInt(whole("an id", id, Number.MAX_SAFE_INTEGER));
export const toTeam = (team: number) => whole("a team", team, 0xffff);

function setVector(view: DataView, at: number, { x, y }: Vec2): void {
  view.setFloat32(at, x, true);
  view.setFloat32(at + 4, y, true);
}

function putEach<T>(
  native: Native,
  items: ArrayLike<T>,
  size: number,
  set: (view: DataView, at: number, item: T) => void,
): Slice {
  const [start, view] = [native.reserve(items.length * size), native.view];
  for (let index = 0; index < items.length; index++) set(view, start + index * size, items[index]);
  return [start, items.length];
}

export function putData(native: Native, data: Uint8Array | ArrayBuffer): Slice {
  const bytes = new Uint8Array(data);
  return [native.putBytes(bytes), bytes.length];
}

export const putIds = (native: Native, ids: ArrayLike<Id>) =>
  putEach(native, ids, 8, (view, at, id) => view.setBigUint64(at, toId(id), true));

export const putNumbers = (native: Native, numbers: ArrayLike<number>) =>
  putEach(native, numbers, 4, (view, at, number) => view.setFloat32(at, number, true));

export function putTexts(native: Native, texts: readonly string[]): Slice {
  const pointers = texts.map((text) => native.putText(text));
  return putEach(native, pointers, 4, (view, at, pointer) => view.setUint32(at, pointer, true));
}

export function putMotions(native: Native, motions: readonly Motion[]): Slice {
  return putEach(native, motions, 24, (view, at, motion) => {
    view.setBigUint64(at, toId(motion.id), true);
    setVector(view, at + 8, motion.position);
    setVector(view, at + 16, motion.velocity);
  });
}

export function putWalls(native: Native, walls: readonly Wall[]): Slice {
  return putEach(native, walls, 20, (view, at, wall) => {
    setVector(view, at, wall.from);
    setVector(view, at + 8, wall.to);
    view.setFloat32(at + 16, wall.radius ?? 0, true);
  });
}

/** The place of a word in a list. */
function oneOf(word: string, words: string[]): number {
  if (words.includes(word)) return words.indexOf(word);
  throw new TropismError("invalid-argument", `${JSON.stringify(word)} is not one of ${words.join(", ")}`);
}

export function putPieces(native: Native, pieces: readonly Piece[]): Slice {
  const flattened = pieces.map(({ name, points, shape, blocks, cost, radius }) => ({
    words: [
      name === undefined ? 0 : native.putText(name),
      ...putEach(native, points, SIZES.vector, setVector),
      oneOf(shape, ["polygon", "floor", "wall", "link", "two-way link"]),
      blocks?.reduce((bits, what) => bits | (1 << oneOf(what, ["walking", "sight", "shots"])), 0) ?? 7,
    ],
    numbers: [cost ?? 1, radius ?? 0],
  }));
  return putEach(native, flattened, 28, (view, at, { words, numbers }) => {
    words.forEach((word, index) => view.setUint32(at + 4 * index, word, true));
    numbers.forEach((number, index) => view.setFloat32(at + 20 + 4 * index, number, true));
  });
}

export function putSpawn(native: Native, spawn: Spawn): number {
  const behaviour = spawn.behaviour === undefined ? 0 : native.putText(spawn.behaviour);
  const tags = putTexts(native, spawn.tags ?? []);
  const [at, view] = [native.reserve(44), native.view];
  [spawn.position, spawn.velocity, spawn.heading].forEach((vector, index) =>
    setVector(view, at + 8 * index, vector ?? ZERO),
  );
  view.setFloat32(at + 24, spawn.radius ?? 0, true);
  view.setUint16(at + 28, toTeam(spawn.team ?? 0), true);
  [behaviour, ...tags].forEach((word, index) => view.setUint32(at + 32 + 4 * index, word, true));
  return at;
}

export function putEvent(native: Native, event: WorldEvent): number {
  const [at, view] = [native.reserve(40), native.view];
  view.setBigUint64(at, toId(event.source ?? 0), true);
  setVector(view, at + 8, event.position);
  setVector(view, at + 16, event.place ?? ZERO);
  view.setFloat32(at + 24, event.range, true);
  view.setFloat32(at + 28, event.value ?? 0, true);
  view.setUint16(at + 32, toTeam(event.team ?? 0), true);
  view.setUint8(at + 34, Number(event.source !== undefined));
  view.setUint8(at + 35, Number(event.place !== undefined));
  return at;
}

export function putGrid(native: Native, grid: Grid): number {
  const [at, view] = [native.reserve(16), native.view];
  setVector(view, at, grid.origin);
  view.setFloat32(at + 8, grid.cell, true);
  view.setUint32(at + 12, whole("`columns`", grid.columns, 0xffffffff), true);
  return at;
}

export function putValue(native: Native, value: Value): number {
  const path = Array.isArray(value) ? putEach<Vec2>(native, value, 8, setVector) : null;
  const [at, view] = [native.reserve(SIZES.value), native.view];
  let kind = NOTHING;
  if (path) {
    kind = PATH;
    path.forEach((word, index) => view.setUint32(at + 28 + 4 * index, word, true));
  } else if (typeof value === "number" || typeof value === "boolean") {
    kind = typeof value === "number" ? NUMBER : BOOL;
    view.setFloat32(at + 4, Number(value), true);
  } else if (value && typeof value === "object" && "entity" in value) {
    kind = ENTITY;
    view.setBigUint64(at + 16, toId(value.entity), true);
  } else if (value && typeof value === "object" && "x" in value) {
    kind = VECTOR;
    setVector(view, at + 8, value);
  } else if (value !== null) {
    throw new TropismError(
      "invalid-argument",
      `${JSON.stringify(value)} is not a number, a boolean, {x, y}, {entity}, a path or null`,
    );
  }
  view.setUint32(at, kind, true);
  return at;
}

export const readVector = (view: DataView, at: number) => ({
  x: view.getFloat32(at, true),
  y: view.getFloat32(at + 4, true),
});
const readId = (view: DataView, at: number) => view.getUint32(at, true) + view.getUint32(at + 4, true) * 2 ** 32;

export function readEach<T>([start, count]: Slice, size: number, read: (at: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => read(start + index * size));
}

export function readValue(view: DataView, at: number, names: Names): Value | string {
  const word = (offset: number) => view.getUint32(at + offset, true);
  switch (word(0)) {
    case NUMBER:
      return view.getFloat32(at + 4, true);
    case BOOL:
      return view.getFloat32(at + 4, true) !== 0;
    case VECTOR:
      return readVector(view, at + 8);
    case ENTITY:
      return { entity: readId(view, at + 16) };
    case TEXT:
      return names(word(24));
    case PATH:
      return readEach([word(28), word(32)], 8, (point) => readVector(view, point));
    default:
      return null;
  }
}

export function readIntent(view: DataView, at: number, names: Names): Intent {
  return {
    id: readId(view, at),
    velocity: readVector(view, at + 8),
    heading: readVector(view, at + 16),
    facing: readVector(view, at + 24),
    destination: view.getUint8(at + 44) ? readVector(view, at + 32) : null,
    state: names(view.getUint32(at + 40, true)) || null,
    decided: view.getUint8(at + 45) !== 0,
  };
}

export function readAction(view: DataView, at: number, names: Names): Action {
  return { id: readId(view, at), name: names(view.getUint32(at + 8, true)) };
}

export function readLine(view: DataView, at: number, names: Names): DebugLine {
  const [name, rgba] = [names(view.getUint32(at + 16, true)), view.getUint32(at + 20, true)];
  return {
    from: readVector(view, at),
    to: readVector(view, at + 8),
    name,
    colour: rgba >>> 8,
    opacity: (rgba & 0xff) / 255,
  };
}

export function readCrossing(view: DataView, at: number, names: Names): Crossing {
  const link = names(view.getUint32(at + 24, true));
  return { id: readId(view, at), link, from: readVector(view, at + 8), to: readVector(view, at + 16) };
}

export function readAttempt(view: DataView, at: number, names: Names): Attempt {
  return { ...readAction(view, at, names), number: view.getUint32(at + 12, true) };
}

export function readReport(view: DataView, at: number): OrderReport {
  const [number, hasSucceeded] = [view.getUint32(at + 8, true), view.getUint32(at + 12, true) !== 0];
  return { id: Number(view.getBigUint64(at, true)), number, hasSucceeded };
}

export const readName = (view: DataView, at: number, names: Names) => names(view.getUint32(at, true));

export function putValues(native: Native, values: readonly Value[]): Slice {
  const places = values.map((value) => putValue(native, value));
  return putEach(native, places, SIZES.value, (view, at, from) =>
    new Uint8Array(view.buffer).copyWithin(at, from, from + SIZES.value),
  );
}

const TOPICS: Question["topic"][] = ["sight", "shot", "walk", "distance", "route"];

export function readQuestion(view: DataView, at: number): Question {
  const [topic, clearance] = [TOPICS[view.getUint32(at + 8, true)], view.getFloat32(at + 12, true)];
  return { id: readId(view, at), topic, from: readVector(view, at + 16), to: readVector(view, at + 24), clearance };
}

export function putAnswers(native: Native, answers: readonly Answer[]): Slice {
  const withCorners = answers.map((it) => ({ ...it, way: putEach(native, it.corners ?? [], SIZES.vector, setVector) }));
  return putEach(native, withCorners, 48, (view, at, { question, isOpen, length, way }) => {
    view.setBigUint64(at, toId(question.id), true);
    view.setUint32(at + 8, oneOf(question.topic, TOPICS), true);
    view.setFloat32(at + 12, question.clearance, true);
    setVector(view, at + 16, question.from);
    setVector(view, at + 24, question.to);
    view.setUint32(at + 32, Number(isOpen), true);
    view.setFloat32(at + 36, length ?? 0, true);
    way.forEach((word, index) => view.setUint32(at + 40 + 4 * index, word, true));
  });
}

export function readRow(view: DataView, at: number, names: Names): Row {
  const word = (index: number) => view.getUint32(at + SIZES.value + 4 * index, true);
  const [kind, name, text, file] = [0, 1, 2, 3].map((index) => names(word(index)));
  return { depth: word(5), kind, name, text, value: readValue(view, at, names), file, line: word(4) };
}
