#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;
using static Tropism.Native;

namespace Tropism
{
    /// <summary>A floor is ground to walk on, as in a navigation mesh. A wall or a link has two points.</summary>
    public enum Shape : uint { Polygon, Floor, Wall, Link, TwoWayLink }

    [Flags]
    public enum Blocks : uint { Nothing = 0, Walking = 1, Sight = 2, Shots = 4, All = 7 }

    /// <summary>One part of a level.</summary>
    public sealed class Piece
    {
        /// <summary>Null for what never changes. A link needs one, and a floor cannot have one.</summary>
        public string? Name { get; set; }
        public Shape Shape { get; set; }
        public Vector2[] Points { get; set; } = Array.Empty<Vector2>();
        /// <summary>For a floor, what is blocked beyond all floors.</summary>
        public Blocks Blocks { get; set; } = Blocks.All;
        /// <summary>How many times its length a way across it counts as.</summary>
        public float Cost { get; set; } = 1;
        /// <summary>Half the thickness of a wall.</summary>
        public float Radius { get; set; }
    }

    /// <summary>A link that a bot is taking. It says so in every step until the game has put it at the end.</summary>
    public readonly struct Crossing
    {
        public readonly ulong Id;
        public readonly string Link;
        public readonly Vector2 From, To;

        internal Crossing(in Native.Crossing raw, string link) => (Id, Link, From, To) = (raw.Id, link, raw.From, raw.To);
    }

    public sealed unsafe partial class World
    {
        Crossing[] crossings = Array.Empty<Crossing>();
        Vector2[] route = Array.Empty<Vector2>();

        /// <summary>Replaces the bounds and all the pieces with those of an exported <c>.level</c> file.</summary>
        public void LoadLevel(ReadOnlySpan<byte> level)
        {
            fixed (byte* bytes = &First(level)) Check(tropism_load_level(handle, bytes, level.Length));
        }

        /// <summary>Replaces all the pieces. The bounds and the walls stay.</summary>
        public void SetLevel(IReadOnlyList<Piece> pieces) => Write(pieces, replacesAll: true);

        /// <summary>Adds pieces that have names, each in place of any with the same name.</summary>
        public void SetPieces(IReadOnlyList<Piece> pieces) => Write(pieces, replacesAll: false);

        public void RemovePiece(string name)
        {
            fixed (byte* text = names[name]) Check(tropism_remove_piece(handle, text));
        }

        /// <summary>Turns a piece on, as when a door shuts, or off.</summary>
        public void SwitchPiece(string name, bool isOn)
        {
            fixed (byte* text = names[name]) Check(tropism_switch_piece(handle, text, isOn ? 1u : 0u));
        }

        /// <summary>How much planning one step may do, in counted work. It is 30,000 unless it is set.</summary>
        public void SetPlanningBudget(uint work) => Check(tropism_set_planning_budget(handle, work));

        /// <summary>The points that are left of a bot's route, and whether it ends short of its goal.</summary>
        public Span<Vector2> Route(ulong id, out bool fallsShort)
        {
            Check(tropism_route(handle, id, out var isShort, out var raw, out var count));
            var filled = Room(ref route, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(raw[i]);
            fallsShort = isShort != 0;
            return filled;
        }

        /// <summary>Of a bot that moves by <c>Drive</c>. Each is from -1 to 1, and 0 for any other bot.</summary>
        public (float Throttle, float Steering) Pedals(ulong id)
        {
            Check(tropism_pedals(handle, id, out var pedals));
            return (pedals.X, pedals.Y);
        }

        /// <summary>The links that bots are taking, in order of id.</summary>
        public Span<Crossing> Crossings()
        {
            Check(tropism_crossings(handle, out var raw, out var count));
            var filled = Room(ref crossings, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(new Crossing(raw[i], names.At(raw[i].Link)));
            return filled;
        }

        void Write(IReadOnlyList<Piece> pieces, bool replacesAll)
        {
            var (raw, pins) = (new Native.Piece[pieces.Count], new List<GCHandle>());
            void* Pin(object array)
            {
                pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
                return (void*)pins[pins.Count - 1].AddrOfPinnedObject();
            }
            try
            {
                for (int i = 0; i < raw.Length; i++)
                {
                    var piece = pieces[i];
                    raw[i].Name = piece.Name == null ? null : (byte*)Pin(Encoding.UTF8.GetBytes(piece.Name + "\0"));
                    raw[i].Points = (Vector2*)Pin(piece.Points);
                    (raw[i].PointCount, raw[i].Shape, raw[i].Blocks) = (piece.Points.Length, piece.Shape, piece.Blocks);
                    (raw[i].Cost, raw[i].Radius) = (piece.Cost, piece.Radius);
                }
                fixed (Native.Piece* first = raw)
                {
                    Check(replacesAll
                        ? tropism_set_level(handle, first, raw.Length)
                        : tropism_set_pieces(handle, first, raw.Length));
                }
            }
            finally
            {
                pins.ForEach(pin => pin.Free());
            }
        }
    }
}
