// CROWD is the built example of that name.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";

import { Studio, start, until } from "./harness.js";

const play = (studio, key = studio.key) =>
  start(studio.context, [process.env.CROWD, studio.bundle], { TROPISM_LINK: key });
const agrees = (studio, game) => studio.agreesWith((tick) => game.lines[tick]?.velocity);
const speedOf = (game) => Math.round(Math.hypot(...(game.lines.at(-1)?.velocity ?? [])));
const reaches = (game, speed) => until(`the speed is ${speed}`, () => speedOf(game) === speed);

function playsOn(game, ticks) {
  const goal = game.lines.length + ticks;
  return until("the game plays on", () => game.lines.length >= goal);
}

test("a native game attaches, takes edits, and either side can be killed", async (context) => {
  const studio = await Studio.open(context, "robots");
  let game = play(studio);
  await studio.hears("Crowd is linked");
  await reaches(game, 70);
  await agrees(studio, game);

  studio.edit("zombie.ron", "value: 70", "value: 120");
  await reaches(game, 120);
  await agrees(studio, game);

  studio.edit("zombie.ron", "value: 120", "value: 150 oops");
  await until("the mistake is reported", () => studio.editor.errors.includes("zombie.ron"));
  await playsOn(game, 30);
  assert.equal(speedOf(game), 120);
  studio.edit("zombie.ron", "150 oops", "150");
  await reaches(game, 150);

  await studio.editor.kill();
  await playsOn(game, 60);
  const missed = game.lines.length - 30;
  await studio.startEditor();
  assert.ok((await studio.report()).ticks.start < missed, "the new editor is given the past");
  await agrees(studio, game);

  await game.kill();
  await studio.hears("Crowd has gone");
  game = play(studio);
  await studio.hears("Crowd is linked");
  await reaches(game, 150);
  await agrees(studio, game);
});

test("a stopped editor does not stall the game, and is shown the gap", async (context) => {
  const studio = await Studio.open(context, "robots");
  const game = play(studio);
  await studio.report();
  studio.editor.child.kill("SIGSTOP");
  await until("the game gives up", () => game.errors.split("linked to the editor")[1]?.includes("waiting"));
  await playsOn(game, 60);
  assert.ok(game.lines.length > 300, `only ${game.lines.length} ticks were played`);
  studio.editor.child.kill("SIGCONT");
  await studio.report((it) => it.gaps.length > 0 && it.last.tick > it.gaps[0].end);
  await agrees(studio, game);
});

test("a wrong token, a foreign Origin and garbage are refused", async (context) => {
  const studio = await Studio.open(context, "robots");
  const [host, port] = studio.address.split(":");
  assert.equal(host, "127.0.0.1");

  const stranger = play(studio, `guess@${studio.address}`);
  await studio.hears("the token is wrong");
  await until("the game is told why", () => stranger.errors.includes("the token is wrong"));
  await stranger.kill();

  const headers = {
    Connection: "Upgrade",
    Upgrade: "websocket",
    "Sec-WebSocket-Version": 13,
    "Sec-WebSocket-Key": Buffer.alloc(16).toString("base64"),
    Origin: "https://stray.example",
  };
  const [response] = await once(request({ host, port, headers }).end(), "response");
  assert.equal(response.statusCode, 403);
  await studio.hears("a web page from https://stray.example");

  const socket = connect({ host, port }).on("error", () => {});
  socket.resume().write(Buffer.from(Array.from({ length: 5000 }, (_, index) => index * 37)));
  await until("the editor hangs up", () => socket.closed);
  await studio.hears("it did not open a WebSocket");

  await agrees(studio, play(studio));
});
