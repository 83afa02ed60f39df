#nullable enable
using System;
using static Tropism.Native;

namespace Tropism
{
    /// <summary>One row of an outline. It belongs to the last one before it whose depth is less.</summary>
    public sealed class Row
    {
        internal Row(in Native.Row raw, Names names, Value value)
        {
            (Kind, Name, Text, File) = (names.At(raw.Kind), names.At(raw.Name), names.At(raw.Text), names.At(raw.File));
            (Depth, Line, Value) = ((int)raw.Depth, (int)raw.Line, value);
        }

        public int Depth { get; }
        /// <summary>Such as <c>param</c> or <c>state</c>. A later release may add kinds.</summary>
        public string Kind { get; }
        public string Name { get; }
        /// <summary>A doc, a type, a formula or a reason, by its kind.</summary>
        public string Text { get; }
        public Value Value { get; }
        /// <summary>Where it is written, or empty.</summary>
        public string File { get; }
        public int Line { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>The params, presets, states, inputs, actions, orders and targets of a behaviour, or of all.</summary>
        public Row[] Describe(string? behaviour = null)
        {
            fixed (byte* name = names[behaviour])
                return Rows(tropism_describe(handle, name, out var raw, out var count), raw, count);
        }

        /// <summary>The reasons that a bot would have in a step of <paramref name="dt"/> seconds now.</summary>
        public Row[] Explain(ulong id, float dt)
            => Rows(tropism_explain(handle, id, dt, out var raw, out var count), raw, count);

        Row[] Rows(Status status, Native.Row* raw, nint count)
        {
            Check(status);
            var rows = new Row[count];
            for (int i = 0; i < count; i++)
            {
                var value = Convert(raw[i].Value);
                if (value.Kind == ValueKind.Path) value = Value.OfPath(value.Path.ToArray());
                rows[i] = Alive(new Row(raw[i], names, value));
            }
            return rows;
        }
    }
}
