// A free-for-all in a shrinking ring, drawn as text. You are `@`, and WASD steers.
// With no terminal, a bot plays for you and the fight is told in words.
using System;
using System.IO;
using System.Threading;

static class Program
{
    static int Main(string[] arguments)
    {
        if (arguments.Length != 1)
        {
            Console.Error.WriteLine("usage: Survival BUNDLE");
            return 2;
        }
        try
        {
            return Play(File.ReadAllBytes(arguments[0]), !Console.IsInputRedirected && !Console.IsOutputRedirected);
        }
        catch (Exception error) when (error is IOException or Tropism.TropismException)
        {
            Console.Error.WriteLine(error.Message);
            return 1;
        }
    }

    static int Play(byte[] bundle, bool isInteractive)
    {
        using var fight = new Fight(bundle, isInteractive);
        if (isInteractive) Console.Clear();
        while (!fight.IsOver)
        {
            for (int i = 0; i < 4; i++) fight.Tick();
            if (!isInteractive) continue;
            while (Console.KeyAvailable) fight.Steer(Console.ReadKey(true).KeyChar);
            Console.SetCursorPosition(0, 0);
            Console.Write(fight.Picture());
            Thread.Sleep(TimeSpan.FromSeconds(4 * Fight.Dt));
        }
        foreach (var line in fight.Story()) Console.WriteLine(line);
        return 0;
    }
}
