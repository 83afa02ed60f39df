/** A point or a direction on the ground plane. Phaser's and most engines' vectors fit. */
export interface Vec2 {
  x: number;
  y: number;
}

/** The game's own id: a whole number from 0 to `Number.MAX_SAFE_INTEGER`. */
export type Id = number;

/** An attribute or a global. An array is a path, and `null` reads as the behaviour's default. */
export type Value = number | boolean | Vec2 | { entity: Id } | readonly Vec2[] | null;

export interface Spawn {
  /** What makes it a bot. */
  behaviour?: string;
  /** What senses find it by. */
  tags?: readonly string[];
  position?: Vec2;
  /** In units per second. */
  velocity?: Vec2;
  /** The way it travels and faces. The default is along +x. */
  heading?: Vec2;
  radius?: number;
  team?: number;
}

export interface Motion {
  id: Id;
  position: Vec2;
  /** In units per second. */
  velocity: Vec2;
}

export type Bounds = { min: Vec2; max: Vec2 } | { center: Vec2; radius: number };

export type Blocked = "walking" | "sight" | "shots";

/** One part of a level. */
export interface Piece {
  /** Left out for what never changes. A link needs one, and a floor cannot have one. */
  name?: string;
  /** A floor is ground to walk on, as in a navigation mesh. A wall or a link has two points. */
  shape: "polygon" | "floor" | "wall" | "link" | "two-way link";
  points: readonly Vec2[];
  /** All three unless it is given. For a floor, what is blocked beyond all floors. */
  blocks?: readonly Blocked[];
  /** How many times its length a way across it counts as. */
  cost?: number;
  /** Half the thickness of a wall. */
  radius?: number;
}

/** What is left of a bot's way. */
export interface Route {
  points: Vec2[];
  /** Whether it ends short of a goal that cannot be reached. */
  fallsShort: boolean;
}

/** A link that a bot is taking. It says so in every step until the game has put it at `to`. */
export interface Crossing {
  id: Id;
  link: string;
  from: Vec2;
  to: Vec2;
}

/** A line that blocks walking, sight and shots. With both ends alike it is a round obstacle. */
export interface Wall {
  from: Vec2;
  to: Vec2;
  /** Half its thickness. */
  radius?: number;
}

export interface WorldEvent {
  position: Vec2;
  /** How far it carries. */
  range: number;
  /** Who made it. A bot does not hear itself. */
  source?: Id;
  team?: number;
  /** Any number, such as loudness. */
  value?: number;
  /** A place that it tells of. */
  place?: Vec2;
}

export interface Grid {
  /** The corner with the lowest x and y. */
  origin: Vec2;
  /** The side of a cell. */
  cell: number;
  columns: number;
  /** Row after row, from the lowest y. */
  values: ArrayLike<number>;
}

/** What a bot decided in the last step. */
export interface Intent {
  id: Id;
  /** In units per second. */
  velocity: Vec2;
  /** The way to travel, as a unit vector. It is kept while the bot stands still. */
  heading: Vec2;
  /** The way to look, as a unit vector. */
  facing: Vec2;
  /** Where it is going, for a game with its own navigation. */
  destination: Vec2 | null;
  state: string | null;
  /** Whether it chose a state in this step, even the same one again. */
  decided: boolean;
}

/** An action that a bot fired in the last step. `World.actionValue` gives what it carries. */
export interface Action {
  id: Id;
  name: string;
}

/** One firing of an action that takes time. */
export interface Attempt extends Action {
  /** Tells it from the bot's other attempts at that action. */
  number: number;
}

/** How an order ended. */
export interface OrderReport {
  id: Id;
  /** As `World.order` gave it. */
  number: number;
  hasSucceeded: boolean;
}

export interface DebugLine {
  from: Vec2;
  to: Vec2;
  /** The term or sense that it shows. */
  name: string;
  /** 0xRRGGBB. */
  colour: number;
  /** From 0 to 1. */
  opacity: number;
}

export interface Verdict {
  ticks: number;
  /** Of every intent, as `tropism run` and `tropism replay` print it. */
  hash: string;
  /** How many ticks did not come out as they were stored. */
  differing: number;
}

/** What a bot wants the game to find out. An end that is an entity is where the game put it, as a 32-bit number. */
export interface Question {
  /** The bot. */
  id: Id;
  /** The first three are lines, and the last two are ways. A later release may add to these. */
  topic: "sight" | "shot" | "walk" | "distance" | "route";
  from: Vec2;
  to: Vec2;
  /** How far the line or the way must keep from what would block it. */
  clearance: number;
}

export interface Answer {
  question: Question;
  /** Whether the line is clear, or the way gets to its end. */
  isOpen: boolean;
  /** Of a way. One that is not open ends as near as it gets. */
  corners?: readonly Vec2[];
  /** Of a way that climbs. Otherwise it is measured along the corners. */
  length?: number;
}

/** One row of `World.describe` or `World.explain`. It belongs to the last one before it whose depth is less. */
export interface Row {
  depth: number;
  /** Such as `param` or `state`. A later release may add kinds. */
  kind: string;
  name: string;
  /** A doc, a type, a formula or a reason, by its kind. */
  text: string;
  value: Value | string;
  /** Where it is written, or "" and 0. */
  file: string;
  line: number;
}
