// Usage: Tests ECHO_BUNDLE FASTER_BUNDLE MAZE_LEVEL, where the second is the first with `speed` at 40;
// or Tests replay RECORDING...; or Tests library, for the name of the native library.
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Tropism;

static class Program
{
    const ulong Bot = 1, Prey = (1UL << 60) + 2;
    const float Dt = 1f / 60;
    static byte[] bundle = null!, faster = null!;

    static void Main(string[] arguments)
    {
        if (arguments[0] == "replay")
        {
            foreach (var verdict in arguments.Skip(1).Select(path => World.Replay(File.ReadAllBytes(path))))
            {
                Check(verdict.Differing == 0);
                Console.WriteLine(verdict.Hash.ToString("x16", CultureInfo.InvariantCulture));
            }
            return;
        }
        if (arguments[0] == "library")
        {
            var step = typeof(World).Assembly.GetType("Tropism.Native")!.GetMethod("tropism_step")!;
            Console.WriteLine(step.GetCustomAttribute<DllImportAttribute>()!.Value);
            return;
        }
        (bundle, faster) = (File.ReadAllBytes(arguments[0]), File.ReadAllBytes(arguments[1]));
        EveryInputComesBack();
        EntitiesCanBeChanged();
        OverridesReloadsSavesAndRecordings();
        ABotCanThinkLessOften();
        ALevelIsWalked(File.ReadAllBytes(arguments[2]));
        AVehicleGivesItsPedals();
        AnOrderIsCarriedOutAndReported();
        TheGameAnswersSightAndRoutes();
        OutlinesAreListedAndAWorldRollsBack();
        MistakesThrow();
        ATickMakesNoGarbage();
        Console.WriteLine("C#: passed");
    }

    static void Check(bool holds, [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new InvalidOperationException($"the check on line {line} failed");
    }

    static Vector2 At(float x, float y) => new Vector2(x, y);

    static World Hunt()
    {
        var world = new World(7);
        world.LoadBundle(bundle);
        world.Spawn(Bot, behaviour: "echo", radius: 3, team: 4);
        world.Spawn(Prey, new[] { "öther", "prey" }, At(0, 50));
        return world;
    }

    static Intent Step(World world)
    {
        world.Step(Dt);
        return world.IntentOf(Bot);
    }

    static readonly Vector2[] Route = { At(1, 2), At(3, 4) };

    static void WriteEverything(World world)
    {
        world.SetMotions(stackalloc[] { new Motion(Prey, At(30, 0), At(5, 6)) });
        world.SetNumbers("hp", stackalloc[] { Prey, Bot }, stackalloc[] { 1f, 42f });
        world.SetAttribute(Bot, "brave", true);
        world.SetAttribute(Bot, "boss", Value.OfEntity(Prey));
        world.SetAttribute(Bot, "route", Value.OfPath(Route));
        world.SetGlobal("wind", At(7, 8));
        world.SetFacing(Bot, At(0, -1));
        world.Emit("noise", At(0, 0), 9, source: Prey, value: 6, place: At(8, 9));
        world.Supply(Bot, "seen", stackalloc[] { Prey });
        world.SetLayer("danger", At(-5, -5), 10, 1, stackalloc[] { 0.5f });
        world.SetBoxBounds(At(-20, -99), At(99, 99));
    }

    static void EveryInputComesBack()
    {
        using var world = Hunt();
        world.SetAttribute(Bot, "brav", true);
        Check(world.CheckInputs().Any(line => line.Contains("did you mean `brave`?")));
        WriteEverything(world);
        world.Step(Dt);

        var intent = world.Intents()[0];
        Check(intent.Id == Bot && intent.Velocity == At(10, 0) && intent.Heading == At(1, 0)
            && intent.Facing == At(1, 0));
        Check(intent.Destination == At(30, 0) && intent.State == "hunt" && intent.Decided
            && world.Notices().Length == 0);
        Value Echo(string key) => world.ActionValue(world.Actions()[0], key);
        Check(Echo("hp").Number == 42 && Echo("brave").IsTrue && Echo("boss").Entity == Prey);
        Check(Echo("route").Path.ToArray().SequenceEqual(Route) && Echo("wind").Vector == At(7, 8));
        Check(Echo("radius").Number == 3 && Echo("team").Number == 4 && Echo("facing").Vector == At(0, -1));
        Check(Echo("prey_velocity").Vector == At(5, 6) && Echo("state").Text == "hunt");
        Check(Echo("loudness").Number == 6 && Echo("place").Vector == At(8, 9) && Echo("source").Entity == Prey);
        Check(Echo("seen").Number == 1 && Echo("danger").Number == 0.5f && Echo("edge").Number == 20);
        Check(world.Target(Bot, "prey").Entity == Prey);
        var lines = world.DebugLines(Bot, Dt, 25);
        Check(lines[0].Name == "chase" && lines[0].To == At(25, 0) && lines[1].To == At(25, 0)
            && (lines[1].Colour & 255) == 255);
        world.SetWalls(new[] { new Wall(At(15, -50), At(15, 50)) });
        Check(Step(world) is { State: "rest", Destination: null });
    }

    static void ALevelIsWalked(byte[] level)
    {
        using var world = Hunt();
        (float, bool) Ending()
        {
            world.Step(Dt);
            var points = world.Route(Bot, out var fallsShort);
            return (points[points.Length - 1].X, fallsShort);
        }
        world.LoadLevel(level);
        world.Despawn(Bot);
        world.Spawn(Bot, position: At(10, 30), behaviour: "walker", radius: 5);
        world.SetPlanningBudget(100000);
        Check(Ending() == (35, true));
        world.SwitchPiece("gate", false);
        Check(Ending() == (90, false));
        var ends = new[] { At(10, 30), At(80, 30) };
        world.SetPieces(new[] { new Piece { Name = "jump", Shape = Shape.Link, Points = ends, Cost = 0.1f } });
        Ending();
        Ending();
        Check(world.Crossings()[0] is { Id: Bot, Link: "jump" } crossing && crossing.To == ends[1]);
        world.RemovePiece("jump");
        var corners = new[] { At(0, 0), At(70, 0), At(70, 60), At(0, 60) };
        world.SetLevel(new[] { new Piece { Shape = Shape.Floor, Points = corners } });
        Check(Ending() == (65, true));
    }

    static void EntitiesCanBeChanged()
    {
        using var world = Hunt();
        world.SetRadius(Bot, 5);
        world.SetTeam(Bot, 6);
        world.SetTags(Prey, default);
        world.SetHeading(Bot, At(-1, 0));
        world.SetCircleBounds(At(1, 0), 31);
        Check(Step(world).Heading == At(-1, 0));
        float Echo(string key) => world.ActionValue(world.Actions()[0], key).Number;
        Check(Echo("radius") == 5 && Echo("team") == 6 && Echo("edge") == 30);
        world.ClearBounds();
        world.SetBehaviour(Bot, null);
        Check(world.Intents().IsEmpty);
    }

    static void OverridesReloadsSavesAndRecordings()
    {
        using var world = Hunt();
        world.StartRecording();
        world.SetParam("echo", "speed", 20);
        world.SetBotParam(Bot, "speed", 30);
        Check(Step(world).Velocity.Y == 30);
        world.Refuse(world.Actions()[1]);
        world.SetBotParam(Bot, "speed", null);
        Check(Step(world).Velocity.Y == 20 && world.Actions().Length == 2);
        world.SetParam("echo", "speed", null);
        world.LoadBundle(faster);
        Check(Step(world).Velocity.Y == 40 && world.Actions().Length == 1);
        using var restored = World.Restore(world.Save());
        Check(Step(restored).Velocity.Y == 40);
        Check(World.Replay(world.CopyRecording()) is { Ticks: 3, Differing: 0 }
            && World.Replay(world.TakeRecording()).Ticks == 3);
        world.StopRecording();
    }

    static void ABotCanThinkLessOften()
    {
        using var world = Hunt();
        world.SetThinkInterval(Bot, 4);
        Check(Enumerable.Range(0, 12).Count(_ => Step(world).Decided) == 3 && Step(world).Velocity.Y == 10);
    }

    static T? Thrown<T>(Action call) where T : Exception
    {
        try { call(); }
        catch (T thrown) { return thrown; }
        return null;
    }

    static void AVehicleGivesItsPedals()
    {
        using var world = Hunt();
        world.SetBehaviour(Bot, "cart");
        Step(world);
        Check(world.Pedals(Bot) == (1, -1));
    }

    static void AnOrderIsCarriedOutAndReported()
    {
        using var world = Hunt();
        world.SetBehaviour(Bot, "errand");
        world.SetPreset("hard");
        uint order = world.Order(Bot, "fetch", false, ("way", At(0, 1)));
        Check(Step(world).Velocity.Y == 30 && world.States(Bot)[1] == "fetch.lift");
        world.Finish(world.Attempts()[0], true);
        Step(world);
        Check(world.OrderReports()[0] is { Id: Bot, HasSucceeded: true } report && report.Number == order);

        world.Order(Bot, "fetch", isQueued: true);
        Step(world);
        world.ClearOrders(Bot);
        Step(world);
        Check(world.Cancelled()[0].Action == "lift");
    }

    static void TheGameAnswersSightAndRoutes()
    {
        using var world = Hunt();
        world.SetQuestionBudget(8, 8);
        Check(Step(world).State == null);
        var question = world.Questions()[0];
        Check(question.Id == Bot && question.Topic == Topic.Sight && question.To == At(0, 50));
        world.Answer(question, true);
        Check(Step(world).State == "hunt");

        world.SetBehaviour(Bot, "walker");
        Step(world);
        world.Answer(world.Questions()[0], false, new[] { At(5, 9), At(7, 30) });
        Check(world.Route(Bot, out var fallsShort)[1] == At(7, 30) && fallsShort);
    }

    static void OutlinesAreListedAndAWorldRollsBack()
    {
        using World world = Hunt(), kept = new World();
        var speed = world.Describe("echo").Single(row => row.Kind == "param");
        Check((speed.Name, speed.Value.Number, speed.Depth, speed.File, speed.Line) == ("speed", 10, 1, "echo.ron", 5));
        Check(world.Explain(Bot, Dt).First(row => row.Name == "hunt").Value.Number == 2);
        kept.CopyFrom(world);
        world.Despawn(Bot);
        world.CopyFrom(kept);
        Check(Step(world).State == "hunt");
    }

    static void MistakesThrow()
    {
        var world = Hunt();
        bool Fails(Action call, Status status, string phrase)
            => Thrown<TropismException>(call) is { } it && it.Status == status && it.Message.Contains(phrase);
        Check(Fails(() => world.LoadBundle(faster.AsSpan(0, 40)), Status.Damaged, "cut short"));
        Check(Fails(() => World.Restore(bundle), Status.Damaged, "other kind"));
        Check(Fails(() => world.Spawn(3, behaviour: "écho"), Status.UnknownName, "`écho`; did you mean `echo`?"));
        Check(Fails(() => world.SetGlobal(null!, 1), Status.InvalidArgument, "null"));
        Check(Fails(() => world.SetNumbers("hp", new[] { Bot }, default), Status.InvalidArgument, "1 ids"));
        Check(Fails(() => world.SetThinkInterval(Bot, 3601), Status.InvalidArgument, "is 3601"));
        Check(Fails(() => world.Despawn(9), Status.WrongEntity, "no entity 9"));
        Check(Step(world).Velocity.Y == 10);
        world.Dispose();
        world.Dispose();
        Check(Thrown<ObjectDisposedException>(() => world.Step(Dt)) != null);
    }

    static void ATickMakesNoGarbage()
    {
        using var world = Hunt();
        var tags = new[] { "passing", "by" };
        long Allocated(Action work)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 200; i++) work();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Action tick = () =>
        {
            WriteEverything(world);
            world.Spawn(9, tags);
            world.SetBotParam(Bot, "speed", 5);
            world.Step(Dt);
            world.Despawn(9);
            world.ActionValue(world.Actions()[0], "route");
            world.Target(world.Intents()[0].Id, "prey");
            world.DebugLines(Bot, Dt, 25);
            world.Notices();
        };
        Allocated(tick);
        Check(Allocated(tick) == 0);
        // The measure can fail.
        Check(Allocated(() => world.Save()) > 0);
    }
}
