// Usage: node world.test.js ECHO_BUNDLE FASTER_BUNDLE MAZE_LEVEL. The second is the first with `speed` at 40.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { World, init, replay } from "tropism";

const [bundle, faster, maze] = process.argv.slice(2).map((path) => readFileSync(path));
const [BOT, PREY, DT] = [1, 2 ** 40 + 2, 1 / 60];
const at = (x, y) => ({ x, y });

assert.throws(() => new World(), /await init/);
await init();

function hunt() {
  const world = new World(7);
  world.loadBundle(bundle);
  world.spawn(BOT, { behaviour: "echo", radius: 3, team: 4 });
  world.spawn(PREY, { tags: ["other", "prey"], position: at(0, 50) });
  return world;
}

function step(world) {
  world.step(DT);
  return world.intent(BOT);
}

test("every input comes back", () => {
  const world = hunt();
  world.setAttribute(BOT, "brav", true);
  assert.match(world.checkInputs().join("\n"), /did you mean `brave`\?/);

  const attributes = { brave: true, boss: { entity: PREY }, route: [at(1, 2), at(3, 4)] };
  Object.entries(attributes).forEach(([name, value]) => world.setAttribute(BOT, name, value));
  world.setMotions([{ id: PREY, position: at(30, 0), velocity: at(5, 6) }]);
  world.setNumbers("hp", [PREY, BOT], new Float32Array([1, 42]));
  world.setGlobal("wind", at(7, 8));
  world.setFacing(BOT, at(0, -1));
  world.emit("noise", { position: at(0, 0), range: 9, value: 6, source: PREY, place: at(8, 9) });
  world.supply(BOT, "seen", [PREY]);
  world.setLayer("danger", { origin: at(-5, -5), cell: 10, columns: 1, values: [0.5] });
  world.setBounds({ min: at(-20, -99), max: at(99, 99) });
  world.step(DT);

  const motion = { velocity: at(10, 0), heading: at(1, 0), facing: at(1, 0), destination: at(30, 0) };
  assert.deepEqual(world.intents(), [{ id: BOT, ...motion, state: "hunt", decided: true }]);
  const own = { hp: 42, wind: at(7, 8), state: "hunt", radius: 3, team: 4, facing: at(0, -1), prey_velocity: at(5, 6) };
  const sensed = { loudness: 6, place: at(8, 9), source: { entity: PREY }, seen: 1, danger: 0.5, edge: 20 };
  for (const [key, value] of Object.entries({ ...attributes, ...own, ...sensed })) {
    assert.deepEqual(world.actionValue(world.actions()[0], key), value, key);
  }
  assert.deepEqual(world.target(BOT, "prey"), { entity: PREY });
  const { name, to, opacity } = world.debugLines(BOT, DT, 25)[0];
  assert.deepEqual([name, to, opacity, world.notices()], ["chase", at(25, 0), 1, []]);
  world.setWalls([{ from: at(15, -50), to: at(15, 50) }]);
  assert.equal(step(world).state, "rest");
});

test("entities can be changed", () => {
  const world = hunt();
  world.setRadius(BOT, 5);
  world.setTeam(BOT, 6);
  world.setTags(PREY, []);
  world.setHeading(BOT, at(-1, 0));
  world.setBounds({ center: at(1, 0), radius: 31 });
  const { state, heading } = step(world);
  const echoes = ["radius", "team", "edge"].map((key) => world.actionValue({ id: BOT, name: "echo" }, key));
  assert.deepEqual([state, heading, ...echoes], ["rest", at(-1, 0), 5, 6, 30]);
  world.setBounds(null);
  world.setBehaviour(BOT, null);
  assert.deepEqual(world.intents(), []);
});

test("overrides, reloads, saves and recordings", () => {
  const world = hunt();
  world.startRecording();
  world.setParam("echo", "speed", 20);
  world.setBotParam(BOT, "speed", 30);
  assert.equal(step(world).velocity.y, 30);
  world.refuse({ id: BOT, name: "roar" });
  world.setBotParam(BOT, "speed", null);
  assert.deepEqual([step(world).velocity.y, world.actions().length], [20, 2]);
  world.setParam("echo", "speed", null);
  world.loadBundle(faster);
  assert.deepEqual([step(world).velocity.y, world.actions().length], [40, 1]);
  assert.deepEqual(step(World.restore(world.save())), step(world));
  const verdict = replay(world.copyRecording());
  assert.deepEqual([verdict.ticks, verdict.differing, verdict], [4, 0, replay(world.takeRecording())]);
  world.stopRecording();
});

test("a bot can think less often", () => {
  const world = hunt();
  world.setThinkInterval(BOT, 4);
  const intents = Array.from({ length: 12 }, () => step(world));
  assert.deepEqual([intents.filter((it) => it.decided).length, intents[11].velocity.y], [3, 10]);
});

test("a crowd outgrows the scratch and the memory", () => {
  const world = hunt();
  const crowd = Array.from({ length: 20_000 }, (_, index) => ({
    id: 10 + index,
    position: at(index, 900),
    velocity: at(0, 0),
  }));
  crowd.forEach(({ id }) => world.spawn(id, { behaviour: "echo" }));
  world.setMotions(crowd);
  world.setNumbers(
    "hp",
    crowd.map(({ id }) => id),
    crowd.map(({ id }) => id),
  );
  world.step(DT);
  assert.deepEqual([world.intents().length, world.actionValue({ id: 20_009, name: "echo" }, "hp")], [20_001, 20_009]);
});

test("mistakes throw, and change nothing", () => {
  const world = hunt();
  const mistakes = [
    [() => world.loadBundle(faster.subarray(0, -1)), "damaged", /cut short/],
    [() => World.restore(bundle), "damaged", /other kind/],
    [() => world.spawn(3, { behaviour: "ecoh" }), "unknown-name", /did you mean `echo`/],
    [() => world.spawn(1.5), "invalid-argument", /whole number/],
    [() => world.spawn(3, { team: 70_000 }), "invalid-argument", /team/],
    [() => world.spawn(3, { position: [1, 2] }), "invalid-argument", /finite/],
    [() => world.setAttribute(BOT, "hp", "5"), "invalid-argument", /not a number/],
    [() => world.setAttribute(BOT, undefined, 5), "invalid-argument", /not a name/],
    [() => world.setNumbers("hp", [BOT], []), "invalid-argument", /1 ids/],
    [() => world.setThinkInterval(BOT, 3601), "invalid-argument", /is 3601/],
    [() => world.despawn(9), "wrong-entity", /no entity 9/],
    [() => world.step(), "invalid-argument", /dt/],
  ];
  for (const [call, code, message] of mistakes) assert.throws(call, { name: "TropismError", code, message });
  assert.equal(step(world).velocity.y, 10);
  world.free();
  world.free();
  assert.throws(() => world.step(DT), { code: "stale-handle" });
});

test("a level is walked", () => {
  const world = hunt();
  const ending = () => {
    world.step(DT);
    const { points, fallsShort } = world.route(BOT);
    return [points.at(-1).x, fallsShort];
  };
  world.loadLevel(maze);
  world.despawn(BOT);
  world.spawn(BOT, { behaviour: "walker", position: at(10, 30), radius: 5 });
  world.setPlanningBudget(100000);
  assert.deepEqual(ending(), [35, true]);
  world.switchPiece("gate", false);
  assert.deepEqual(ending(), [90, false]);
  world.setPieces([{ name: "jump", shape: "link", points: [at(10, 30), at(80, 30)], cost: 0.1 }]);
  ending();
  ending();
  assert.deepEqual(world.crossings(), [{ id: BOT, link: "jump", from: at(10, 30), to: at(80, 30) }]);
  world.removePiece("jump");
  assert.throws(() => world.removePiece("jump"), /jump/);
  world.setLevel([{ shape: "floor", points: [at(0, 0), at(70, 0), at(70, 60), at(0, 60)], blocks: ["walking"] }]);
  assert.deepEqual(ending(), [65, true]);
});

test("a vehicle gives its pedals", () => {
  const world = hunt();
  world.setBehaviour(BOT, "cart");
  step(world);
  assert.deepEqual(world.pedals(BOT), { throttle: 1, steering: -1 });
});

test("an order is carried out and reported", () => {
  const world = hunt();
  world.setBehaviour(BOT, "errand");
  world.setPreset("hard");
  const number = world.order(BOT, "fetch", { way: at(0, 1) });
  assert.deepEqual(step(world).velocity, at(0, 30));
  assert.deepEqual(world.states(BOT), ["fetch", "fetch.lift"]);
  world.finish(world.attempts()[0], true);
  step(world);
  assert.deepEqual(world.orderReports(), [{ id: BOT, number, hasSucceeded: true }]);

  world.order(BOT, "fetch", {}, true);
  step(world);
  const begun = world.attempts();
  world.clearOrders(BOT);
  step(world);
  assert.equal(begun.length, 1);
  assert.deepEqual(world.cancelled(), begun);
});

test("the game answers sight and routes", () => {
  const world = hunt();
  world.setQuestionBudget(8, 8);
  assert.equal(step(world).state, null);
  const [question] = world.questions();
  assert.deepEqual(question, { id: BOT, topic: "sight", from: at(0, 0), to: at(0, 50), clearance: 0 });
  world.answer([{ question, isOpen: true }]);
  assert.equal(step(world).state, "hunt");

  world.setBehaviour(BOT, "walker");
  step(world);
  world.answer([{ question: world.questions()[0], isOpen: false, corners: [at(5, 9), at(7, 30)] }]);
  step(world);
  assert.deepEqual(world.route(BOT), { points: [at(5, 9), at(7, 30)], fallsShort: true });
});

test("a behaviour and a bot's reasons are listed, and a world rolls back", () => {
  const [world, kept] = [hunt(), new World()];
  const find = (rows, kind, name) => rows.find((row) => row.kind === kind && row.name === name);
  const speed = { depth: 1, kind: "param", name: "speed", text: "", value: 10, file: "echo.ron", line: 5 };
  assert.deepEqual(find(world.describe("echo"), "param", "speed"), speed);
  assert.equal(find(world.describe(), "attribute", "hp").text, "number");
  assert.equal(find(world.explain(BOT, 0.1), "state", "hunt").value, 2);

  kept.copyFrom(world);
  world.despawn(BOT);
  world.copyFrom(kept);
  assert.equal(step(world).state, "hunt");
});
