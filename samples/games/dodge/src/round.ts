// The rules, and all of the game's use of Tropism: enemies bounce about, and one touch ends the round.
import { type Vec2, World } from "tropism";

import { Behaviours, Tags } from "./bots";

export const [WIDTH, HEIGHT, DT] = [800, 600, 1 / 60];
const [PLAYER_SPEED, FIRST_ENEMIES, SECONDS_PER_ENEMY] = [220, 6, 4];

export interface Body {
  id: number;
  position: Vec2;
  velocity: Vec2;
  radius: number;
}

export class Round {
  readonly world: World;
  readonly player: Body = { id: 0, position: { x: WIDTH / 2, y: HEIGHT / 2 }, velocity: { x: 0, y: 0 }, radius: 10 };
  readonly enemies: Body[] = [];
  seconds = 0;

  /** `random` gives numbers from 0 to 1. */
  constructor(
    bundle: ArrayBuffer,
    readonly isBot: boolean,
    private readonly random: () => number,
  ) {
    this.world = new World(Math.floor(random() * 1e9));
    this.world.loadBundle(bundle);
    this.world.startRecording(30);
    this.world.setBounds({ min: { x: 0, y: 0 }, max: { x: WIDTH, y: HEIGHT } });
    this.world.spawn(this.player.id, { ...this.player, behaviour: isBot ? Behaviours.Survivor : undefined });
  }

  get isOver(): boolean {
    const { position, radius } = this.player;
    return this.enemies.some(
      (it) => Math.hypot(it.position.x - position.x, it.position.y - position.y) < it.radius + radius,
    );
  }

  /** `wish` is the way that a person steers. */
  tick(wish: Vec2): void {
    while (this.enemies.length < FIRST_ENEMIES + this.seconds / SECONDS_PER_ENEMY) this.addEnemy();
    const bodies = [this.player, ...this.enemies];
    this.world.setMotions(bodies);
    this.world.step(DT);
    const scale = PLAYER_SPEED / Math.max(1, Math.hypot(wish.x, wish.y));
    this.player.velocity = this.isBot
      ? this.world.intent(this.player.id).velocity
      : { x: wish.x * scale, y: wish.y * scale };
    bodies.forEach(move);
    this.seconds += DT;
  }

  private addEnemy(): void {
    const [angle, speed, radius] = [this.random() * 2 * Math.PI, 60 + 50 * this.random(), 8 + 10 * this.random()];
    // On the side that the player is farther from.
    const position = { x: this.player.position.x < WIDTH / 2 ? WIDTH - radius : radius, y: this.random() * HEIGHT };
    const velocity = { x: speed * Math.cos(angle), y: speed * Math.sin(angle) };
    const enemy = { id: this.enemies.length + 1, position, velocity, radius };
    this.enemies.push(enemy);
    this.world.spawn(enemy.id, { ...enemy, tags: [Tags.Enemy] });
  }
}

function move({ position, velocity, radius }: Body): void {
  for (const axis of ["x", "y"] as const) {
    const moved = position[axis] + velocity[axis] * DT;
    position[axis] = Math.min(Math.max(moved, radius), (axis === "x" ? WIDTH : HEIGHT) - radius);
    if (position[axis] !== moved) velocity[axis] *= -1;
  }
}
