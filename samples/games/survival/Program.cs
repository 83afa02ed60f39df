// A free-for-all in a shrinking ring, drawn as text. You are `@`, and WASD steers. B saves the last 30 seconds.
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
#if TROPISM_LINK
        using var link = new Tropism.Link("Survival");
        bool isWatched = Environment.GetEnvironmentVariable("TROPISM_LINK") != null;
        bool Runs() => link.Update(fight.World);
#else
        bool isWatched = false;
        static bool Runs() => true;
#endif
        if (isInteractive) Console.Clear();
        while (!fight.IsOver)
        {
            for (int i = 0; i < 4; i++)
            {
                if (Runs()) fight.Tick();
            }
            if (isInteractive || isWatched) Thread.Sleep(TimeSpan.FromSeconds(4 * Fight.Dt));
            if (!isInteractive) continue;
            while (Console.KeyAvailable)
            {
                char key = Console.ReadKey(true).KeyChar;
                if (key == 'b') File.WriteAllBytes("survival.trec", fight.World.CopyRecording());
                else fight.Steer(key);
            }
            Console.SetCursorPosition(0, 0);
            Console.Write(fight.Picture());
        }
        foreach (var line in fight.Story()) Console.WriteLine(line);
        return 0;
    }
}
