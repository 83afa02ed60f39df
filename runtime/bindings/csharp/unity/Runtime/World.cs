#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using static Tropism.Native;

namespace Tropism
{
    /// <summary>
    /// Bots, and what the game has told them. Write what has changed, call <see cref="Step"/>, then read the intents.
    /// Use a world from one thread at a time. A span that it returns lasts until that method is next called.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        readonly WorldHandle handle;
        readonly Names names = new Names();
        Intent[] intents = Array.Empty<Intent>();
        FiredAction[] actions = Array.Empty<FiredAction>();
        string[] states = Array.Empty<string>();
        DebugLine[] lines = Array.Empty<DebugLine>();
        Vector2[] path = Array.Empty<Vector2>();

        /// <summary>An empty world. The seed decides every random draw.</summary>
        public World(ulong seed = 0)
        {
            CheckVersion();
            Check(tropism_world_new(seed, out handle));
        }

        World(WorldHandle handle) => this.handle = handle;

        public void Dispose() => handle.Dispose();

        /// <summary>Adds the behaviours of a bundle. Call it again to reload: bots keep their memory by name.</summary>
        public void LoadBundle(ReadOnlySpan<byte> bundle)
        {
            fixed (byte* bytes = &First(bundle)) Check(tropism_load_bundle(handle, bytes, bundle.Length));
        }

        /// <summary>
        /// Lets every bot sense, decide and act, then moves time on by <paramref name="dt"/> seconds.
        /// </summary>
        public void Step(float dt) => Check(tropism_step(handle, dt));

        public Intent IntentOf(ulong id)
        {
            Check(tropism_intent(handle, id, out var raw));
            return Alive(new Intent(raw, names.At(raw.State)));
        }

        /// <summary>Every bot's, in order of id.</summary>
        public Span<Intent> Intents()
        {
            Check(tropism_intents(handle, out var raw, out var count));
            var filled = Room(ref intents, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(new Intent(raw[i], names.At(raw[i].State)));
            return filled;
        }

        /// <summary>Every state that a bot is in, each before those inside it, and those of its tracks.</summary>
        public Span<string> States(ulong id)
        {
            Check(tropism_states(handle, id, out var raw, out var count));
            var filled = Room(ref states, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(names.At(raw[i]));
            return filled;
        }

        /// <summary>Those of the last step, in order of id.</summary>
        public Span<FiredAction> Actions()
        {
            Check(tropism_actions(handle, out var raw, out var count));
            var filled = Room(ref actions, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(new FiredAction(raw[i].Id, names.At(raw[i].Name)));
            return filled;
        }

        /// <summary>
        /// One of the values under a fired action's <c>with</c>. A path lasts until the next is read.
        /// </summary>
        public Value ActionValue(FiredAction action, string key)
        {
            fixed (byte* name = names[action.Name], keyName = names[key])
            {
                Check(tropism_action_value(handle, action.Id, name, keyName, out var raw));
                return Convert(raw);
            }
        }

        /// <summary>Says that the game did not carry out an action, so it costs no cooldown.</summary>
        public void Refuse(FiredAction action)
        {
            fixed (byte* name = names[action.Name]) Check(tropism_refuse(handle, action.Id, name));
        }

        /// <summary>
        /// What a sense that picks, such as <c>Nearest</c>, holds. A path lasts until the next is read.
        /// </summary>
        public Value Target(ulong id, string sense)
        {
            fixed (byte* name = names[sense])
            {
                Check(tropism_target(handle, id, name, out var raw));
                return Convert(raw);
            }
        }

        /// <summary>The reasons that a bot would have in a step of <paramref name="dt"/> seconds now.</summary>
        public Span<DebugLine> DebugLines(ulong id, float dt, float arrowLength)
        {
            Check(tropism_debug_lines(handle, id, dt, arrowLength, out var raw, out var count));
            var filled = Room(ref lines, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(new DebugLine(raw[i], names.At(raw[i].Name)));
            return filled;
        }

        /// <summary>Inputs never supplied, misspelt or of the wrong type. Call it once a level is under way.</summary>
        public string[] CheckInputs()
        {
            Check(tropism_check_inputs(handle, out var text));
            return Sentences(text);
        }

        /// <summary>What went wrong in the last step without stopping it.</summary>
        public string[] Notices()
        {
            Check(tropism_notices(handle, out var text));
            return Sentences(text);
        }

        /// <summary>Everything that later steps depend on, behaviours included.</summary>
        public byte[] Save() => Copy(tropism_save(handle, out var bytes, out var count), bytes, count);

        /// <summary>The world that <see cref="Save"/> saved. It goes on exactly as that one would have.</summary>
        public static World Restore(ReadOnlySpan<byte> save)
        {
            CheckVersion();
            fixed (byte* bytes = &First(save))
            {
                Check(tropism_world_restore(bytes, save.Length, out var restored));
                return new World(restored);
            }
        }

        /// <summary>Becomes a copy of another world, to keep a moment or roll back to one. It makes no garbage.</summary>
        public void CopyFrom(World other) => Check(tropism_copy_from(handle, other.handle));

        /// <summary>Keeps about the last <paramref name="seconds"/>, or with 0, all that has not been taken.</summary>
        public void StartRecording(float seconds = 0) => Check(tropism_start_recording(handle, seconds));

        /// <summary>All that has not been taken before. Joined together, these are a recording.</summary>
        public byte[] TakeRecording()
            => Copy(tropism_take_recording(handle, out var bytes, out var count), bytes, count);

        /// <summary>All that is still kept, as a recording of its own.</summary>
        public byte[] CopyRecording()
            => Copy(tropism_copy_recording(handle, out var bytes, out var count), bytes, count);

        /// <summary>Drops what has not been taken.</summary>
        public void StopRecording() => Check(tropism_stop_recording(handle));

        /// <summary>Works out every step of a recording again, and compares it with what was stored.</summary>
        public static Verdict Replay(ReadOnlySpan<byte> recording)
        {
            CheckVersion();
            fixed (byte* bytes = &First(recording))
            {
                Check(tropism_replay(bytes, recording.Length, out var verdict));
                return verdict;
            }
        }

        static void CheckVersion()
        {
            if (tropism_abi_version() != AbiVersion)
                throw new NotSupportedException("tropism_c is from another version of Tropism");
        }

        // Debian's Mono cannot bind to the members of ReadOnlySpan that return a reference, so nothing here indexes or
        // pins one directly, and results are plain spans.
        static ref T First<T>(ReadOnlySpan<T> items) => ref MemoryMarshal.GetReference(items);

        static Span<T> Listed<T>(ReadOnlySpan<T> items) => MemoryMarshal.CreateSpan(ref First(items), items.Length);

        static Span<T> Room<T>(ref T[] store, nint count)
        {
            if (store.Length < count) store = new T[2 * count];
            return store.AsSpan(0, (int)count);
        }

        /// <summary>Stops the collector from freeing the world while what it lent is being read.</summary>
        T Alive<T>(T copied)
        {
            GC.KeepAlive(handle);
            return copied;
        }

        byte[] Copy(Status status, byte* bytes, nint count)
        {
            Check(status);
            return Alive(new ReadOnlySpan<byte>(bytes, (int)count).ToArray());
        }

        string[] Sentences(IntPtr text) => Alive(*(byte*)text == 0 ? Array.Empty<string>() : Read(text).Split('\n'));

        Value Convert(in Native.Value raw)
        {
            new ReadOnlySpan<Vector2>(raw.Points, (int)raw.PointCount).CopyTo(Room(ref path, raw.PointCount));
            var text = raw.Kind == ValueKind.Text ? names.At(raw.Text) : null;
            return Alive(new Value(raw.Kind, raw.Number, raw.Vector, raw.Entity, text, path.AsMemory(0,
                (int)raw.PointCount)));
        }
    }
}
