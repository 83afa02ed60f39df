using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Bots;
using Tropism;

sealed class Fight : IDisposable
{
    public const float Dt = 1f / 60;
    const float StartRadius = 450, Reach = 40, FullHealth = 100, PlayerSpeed = 170;
    const int Columns = 56, Rows = 21;
    const ulong Powerup = 100;

    static readonly string[] Cast =
    {
        Behaviours.Tactician, Behaviours.Berserker, Behaviours.Assassin, Behaviours.Camper,
        Behaviours.Guardian, Behaviours.Hunter, Behaviours.Predator, Behaviours.Scavenger,
    };
    static readonly string[] PowerupTags = { Tags.Powerup };

    sealed class Fighter
    {
        public ulong Id;
        public string Name = "";
        public string? State;
        public Vector2 Position, Velocity;
        public float Health = FullHealth;
    }

    readonly World world = new World(seed: 1);
    readonly Fighter[] everyone = new Fighter[Cast.Length];
    readonly List<Fighter> living = new List<Fighter>();
    readonly List<string> story = new List<string>();
    Vector2 powerup;
    float time;

    float Radius => Math.Max(StartRadius - 7 * time, Reach / 3);

    public World World => world;

    public bool IsOver => living.Count < 2;

    public Fight(byte[] bundle, bool hasPerson)
    {
        world.LoadBundle(bundle);
        world.StartRecording(seconds: 30);
        for (int i = 0; i < Cast.Length; i++)
        {
            bool isPerson = hasPerson && i == 0;
            var fighter = everyone[i] = new Fighter { Id = (ulong)i, Name = isPerson ? "@ you" : Cast[i] };
            fighter.Position = OnCircle(2 * MathF.PI * i / Cast.Length, 0.8f * StartRadius);
            var tags = i == 0 ? new[] { Tags.Fighter, Tags.Player } : new[] { Tags.Fighter };
            world.Spawn(fighter.Id, tags, fighter.Position, isPerson ? null : Cast[i], radius: 14);
            world.SetAttribute(fighter.Id, Attributes.MaxHp, FullHealth);
            world.SetAttribute(fighter.Id, Attributes.Owner, default);
            living.Add(fighter);
        }
        world.Spawn(Powerup, PowerupTags, powerup);
    }

    public void Dispose() => world.Dispose();

    static Vector2 OnCircle(float angle, float radius) => new Vector2(MathF.Cos(angle), MathF.Sin(angle)) * radius;

    public void Steer(char key)
    {
        everyone[0].Velocity = PlayerSpeed
            * new Vector2(key == 'd' ? 1 : key == 'a' ? -1 : 0, key == 's' ? 1 : key == 'w' ? -1 : 0);
    }

    public void Tick()
    {
        TellTheBots();
        world.Step(Dt);
        foreach (ref readonly var intent in world.Intents())
        {
            (everyone[intent.Id].Velocity, everyone[intent.Id].State) = (intent.Velocity, intent.State);
        }
        foreach (var action in world.Actions()) CarryOut(action, everyone[action.Id]);
        foreach (var fighter in living) MoveAndStrike(fighter);
        for (int i = living.Count - 1; i >= 0; i--)
        {
            if (living[i].Health > 0 || IsOver) continue;
            story.Add($"{time,5:F1} s  {living[i].Name} fell");
            world.Despawn(living[i].Id);
            living.RemoveAt(i);
        }
        time += Dt;
    }

    void TellTheBots()
    {
        Span<Motion> motions = stackalloc Motion[living.Count];
        Span<ulong> ids = stackalloc ulong[living.Count];
        Span<float> healths = stackalloc float[living.Count];
        for (int i = 0; i < living.Count; i++)
        {
            motions[i] = new Motion(living[i].Id, living[i].Position, living[i].Velocity);
            (ids[i], healths[i]) = (living[i].Id, living[i].Health);
        }
        world.SetMotions(motions);
        world.SetNumbers(Attributes.Hp, ids, healths);
        world.SetCircleBounds(Vector2.Zero, Radius);
    }

    void CarryOut(FiredAction action, Fighter fighter)
    {
        switch (action.Name)
        {
            case Actions.Heal:
                fighter.Health = Math.Min(fighter.Health + 15, FullHealth);
                break;
            case Actions.Teleport:
                fighter.Position += 120 * world.IntentOf(fighter.Id).Heading;
                break;
            case Actions.Shockwave:
                Hurt(fighter, 3 * Reach, 10);
                break;
            default:
                // This game has no clones.
                world.Refuse(action);
                break;
        }
    }

    void MoveAndStrike(Fighter fighter)
    {
        fighter.Position += fighter.Velocity * Dt;
        if (fighter.Position.Length() > Radius) fighter.Position *= Radius / fighter.Position.Length();
        Hurt(fighter, Reach, (8 + time / 4) * Dt);
        if (Vector2.Distance(fighter.Position, powerup) > Reach / 2 || Radius < 2 * Reach) return;
        fighter.Health = Math.Min(fighter.Health + 20, FullHealth);
        powerup = OnCircle(time * 7, 0.7f * Radius);
        world.Despawn(Powerup);
        world.Spawn(Powerup, PowerupTags, powerup);
    }

    void Hurt(Fighter attacker, float range, float damage)
    {
        foreach (var other in living)
        {
            if (other != attacker && Vector2.Distance(other.Position, attacker.Position) < range)
                other.Health -= damage;
        }
    }

    public IEnumerable<string> Story() => story.Append($"{living[0].Name} won").Concat(world.CheckInputs());

    public string Picture()
    {
        var screen = Enumerable.Range(0, Rows).Select(_ => new string(' ', Columns).ToCharArray()).ToArray();
        void Plot(Vector2 at, char mark)
        {
            var share = at / (2.02f * StartRadius) + new Vector2(0.5f);
            screen[(int)(share.Y * Rows)][(int)(share.X * Columns)] = mark;
        }
        for (float angle = 0; angle < 2 * MathF.PI; angle += 0.05f) Plot(OnCircle(angle, Radius), '.');
        Plot(powerup, '+');
        living.ForEach(fighter => Plot(fighter.Position, char.ToUpperInvariant(fighter.Name[0])));
        string Legend(int row)
            => row < living.Count ? $"{living[row].Name,-10}{living[row].Health,3:F0} {living[row].State}" : "";
        return string.Concat(screen.Select((cells, row) => $"{new string(cells)}{Legend(row),-23}\n"));
    }
}
