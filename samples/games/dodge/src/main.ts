import Phaser from "phaser";
import { init } from "tropism";
import wasmAddress from "tropism/tropism.wasm?url";

import bundleAddress from "./bots.tropism?url";
import { DT, HEIGHT, Round, WIDTH } from "./round";

const query = new URLSearchParams(location.search);
const dice = new Phaser.Math.RandomDataGenerator([query.get("seed") ?? String(Date.now())]);
// A production build drops this, and all of the link with it.
const key = query.get("link");
const link = import.meta.env.DEV && key ? new (await import("tropism/link")).Link("Dodge", key) : undefined;

class Dodge extends Phaser.Scene {
  round!: Round;
  private pen!: Phaser.GameObjects.Graphics;
  private label!: Phaser.GameObjects.Text;
  private keys?: Phaser.Types.Input.Keyboard.CursorKeys;
  private owed = 0;
  private best = 0;

  preload(): void {
    this.load.binary("bots", bundleAddress);
  }

  create(): void {
    this.pen = this.add.graphics();
    this.label = this.add.text(12, 10, "", { font: "18px sans-serif" });
    this.keys = this.input.keyboard?.createCursorKeys();
    this.input.keyboard?.on("keydown-B", () => this.saveTheLastMoments());
    this.round = this.newRound();
  }

  private saveTheLastMoments(): void {
    const href = URL.createObjectURL(new Blob([this.round.world.copyRecording()]));
    Object.assign(document.createElement("a"), { href, download: "dodge.trec" }).click();
    URL.revokeObjectURL(href);
  }

  newRound(isBot = query.get("bot") === "true"): Round {
    return new Round(this.cache.binary.get("bots"), isBot, () => dice.frac());
  }

  override update(_: number, milliseconds: number): void {
    const held = (key: "left" | "right" | "up" | "down") => Number(this.keys?.[key].isDown ?? false);
    for (this.owed += milliseconds / 1000; this.owed >= DT; this.owed -= DT) {
      if (link && !link.update(this.round.world)) continue;
      this.round.tick({ x: held("right") - held("left"), y: held("down") - held("up") });
      this.best = Math.max(this.best, this.round.seconds);
      if (this.round.isOver) {
        this.cameras.main.flash(250, 213, 94, 0);
        this.round.world.checkInputs().forEach((mismatch) => console.warn(mismatch));
        this.round.world.free();
        this.round = this.newRound();
      }
    }
    this.draw();
  }

  private draw(): void {
    const { player, enemies, world, isBot, seconds } = this.round;
    this.pen.clear();
    for (const body of [...enemies, player]) {
      this.pen
        .fillStyle(body === player ? 0xf4f4f4 : 0xd55e00)
        .fillCircle(body.position.x, body.position.y, body.radius);
    }
    for (const { from, to, colour, opacity } of isBot ? world.debugLines(player.id, DT, 70) : []) {
      this.pen.lineStyle(2, colour, opacity).lineBetween(from.x, from.y, to.x, to.y);
    }
    const score = `${isBot ? "Bot" : "You"}: ${seconds.toFixed(1)} s     Best: ${this.best.toFixed(1)} s`;
    this.label.setText(link ? [score, link.status] : score);
  }
}

await init(wasmAddress);
const scene = new Dodge();
new Phaser.Game({
  parent: "game",
  width: WIDTH,
  height: HEIGHT,
  backgroundColor: "#171920",
  audio: { noAudio: true },
  scene,
});
// For the browser's console, and for the test.
Object.assign(window, { dodge: scene, link });
