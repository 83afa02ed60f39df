#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Tropism
{
    /// <summary>What became of a call. A later release may add to these.</summary>
    public enum Status { Ok, InvalidArgument, StaleHandle, WrongEntity, UnknownName, Damaged, Internal }

    /// <summary>Why a call was refused. A refused call changes nothing.</summary>
    public sealed class TropismException : Exception
    {
        internal TropismException(Status status, string message) : base(message) => Status = status;

        public Status Status { get; }
    }

    /// <summary>Where an entity is, and its velocity in units per second.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Motion
    {
        public Motion(ulong id, Vector2 position, Vector2 velocity)
            => (Id, Position, Velocity) = (id, position, velocity);

        public ulong Id { get; }
        public Vector2 Position { get; }
        public Vector2 Velocity { get; }
    }

    /// <summary>A line that blocks sight and travel. With both ends alike it is a round obstacle.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Wall
    {
        public Wall(Vector2 from, Vector2 to, float radius = 0) => (From, To, Radius) = (from, to, radius);

        public Vector2 From { get; }
        public Vector2 To { get; }
        /// <summary>Half its thickness.</summary>
        public float Radius { get; }
    }

    /// <summary>What a bot decided in the last step.</summary>
    public readonly struct Intent
    {
        readonly Native.Intent raw;

        internal Intent(in Native.Intent raw, string state)
            => (this.raw, State) = (raw, state.Length > 0 ? state : null);

        public ulong Id => raw.Id;
        /// <summary>In units per second.</summary>
        public Vector2 Velocity => raw.Velocity;
        /// <summary>The way to travel, as a unit vector. It is kept while the bot stands still.</summary>
        public Vector2 Heading => raw.Heading;
        /// <summary>The way to look, as a unit vector.</summary>
        public Vector2 Facing => raw.Facing;
        /// <summary>Where it is going, for a game with its own navigation.</summary>
        public Vector2? Destination => raw.HasDestination != 0 ? raw.Destination : null;
        public string? State { get; }
        /// <summary>Whether it chose a state in this step, even the same one again.</summary>
        public bool Decided => raw.Decided != 0;
    }

    /// <summary>An action that a bot fired in the last step.</summary>
    public readonly struct FiredAction
    {
        internal FiredAction(ulong id, string name) => (Id, Name) = (id, name);

        /// <summary>The bot.</summary>
        public ulong Id { get; }
        public string Name { get; }
    }

    /// <summary>A line for the game to draw, in its own units.</summary>
    public readonly struct DebugLine
    {
        internal DebugLine(in Native.Line raw, string name)
            => (From, To, Colour, Name) = (raw.From, raw.To, raw.Colour, name);

        public Vector2 From { get; }
        public Vector2 To { get; }
        /// <summary>0xRRGGBBAA, in sRGB.</summary>
        public uint Colour { get; }
        /// <summary>The term or sense that it shows.</summary>
        public string Name { get; }
    }

    /// <summary>What playing a recording again came to.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Verdict
    {
        public ulong Ticks { get; }
        /// <summary>Of every intent, as <c>tropism run</c> prints it in hexadecimal.</summary>
        public ulong Hash { get; }
        /// <summary>How many ticks did not come out as they were stored.</summary>
        public ulong Differing { get; }
    }

    /// <summary>A later release may add to these.</summary>
    public enum ValueKind { Nothing, Number, Bool, Vector, Entity, Text, Path }

    /// <summary>An attribute, a global, a target, or a value that an action carries. The default is nothing.</summary>
    public readonly struct Value
    {
        internal Value(ValueKind kind, float number = 0, Vector2 vector = default, ulong entity = 0,
            string? text = null, ReadOnlyMemory<Vector2> path = default)
        {
            (Kind, Number, Vector, Entity, Text, Path) = (kind, number, vector, entity, text, path);
        }

        /// <summary>Which of the other properties counts.</summary>
        public ValueKind Kind { get; }
        /// <summary>Also a bool, as 0 or 1.</summary>
        public float Number { get; }
        public bool IsTrue => Kind == ValueKind.Bool && Number != 0;
        public Vector2 Vector { get; }
        public ulong Entity { get; }
        public string? Text { get; }
        public ReadOnlyMemory<Vector2> Path { get; }

        public static Value OfEntity(ulong id) => new Value(ValueKind.Entity, entity: id);
        public static Value OfPath(ReadOnlyMemory<Vector2> points) => new Value(ValueKind.Path, path: points);

        public static implicit operator Value(float number) => new Value(ValueKind.Number, number);
        public static implicit operator Value(bool value) => new Value(ValueKind.Bool, value ? 1 : 0);
        public static implicit operator Value(Vector2 vector) => new Value(ValueKind.Vector, vector: vector);
    }
}
