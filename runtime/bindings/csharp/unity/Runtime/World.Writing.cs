#nullable enable
using System;
using System.Numerics;
using static Tropism.Native;

namespace Tropism
{
    public sealed unsafe partial class World
    {
        byte[] tagText = Array.Empty<byte>();
        IntPtr[] tagAddresses = Array.Empty<IntPtr>();

        /// <summary>Adds an entity under the game's own id. A behaviour makes it a bot.</summary>
        public void Spawn(ulong id, ReadOnlySpan<string> tags = default, Vector2 position = default,
            string? behaviour = null,
            float radius = 0, ushort team = 0, Vector2 velocity = default, Vector2 heading = default)
        {
            fixed (byte* name = names[behaviour], text = JoinTags(tags))
            fixed (IntPtr* addresses = FindTags(tags, text))
            {
                var spawn = new Native.Spawn { Position = position, Velocity = velocity, Heading = heading,
                    Radius = radius, Team = team };
                spawn.Behaviour = name;
                spawn.Tags = (byte**)addresses;
                spawn.TagCount = tags.Length;
                Check(tropism_spawn(handle, id, &spawn));
            }
        }

        public void Despawn(ulong id) => Check(tropism_despawn(handle, id));

        public void SetMotions(ReadOnlySpan<Motion> motions)
        {
            fixed (Motion* first = &First(motions)) Check(tropism_set_motions(handle, first, motions.Length));
        }

        /// <summary>One attribute of many entities.</summary>
        public void SetNumbers(string attribute, ReadOnlySpan<ulong> ids, ReadOnlySpan<float> numbers)
        {
            fixed (byte* name = names[attribute])
            fixed (ulong* firstId = &First(ids))
            fixed (float* first = &First(numbers))
                Check(tropism_set_numbers(handle, name, firstId, ids.Length, first, numbers.Length));
        }

        /// <summary>Something that behaviours list under <c>reads</c>.</summary>
        public void SetAttribute(ulong id, string attribute, in Value value)
        {
            fixed (byte* name = names[attribute])
            fixed (Vector2* points = &First(value.Path.Span))
            {
                var raw = Raw(value, points);
                Check(tropism_set_attribute(handle, id, name, &raw));
            }
        }

        /// <summary>Something that behaviours list under <c>globals</c>.</summary>
        public void SetGlobal(string global, in Value value)
        {
            fixed (byte* name = names[global])
            fixed (Vector2* points = &First(value.Path.Span))
            {
                var raw = Raw(value, points);
                Check(tropism_set_global(handle, name, &raw));
            }
        }

        /// <summary>A bot's follows its intent unless it is set.</summary>
        public void SetHeading(ulong id, Vector2 heading)
            => Check(tropism_set_heading(handle, id, heading.X, heading.Y));

        /// <summary>A bot's follows its intent unless it is set.</summary>
        public void SetFacing(ulong id, Vector2 facing) => Check(tropism_set_facing(handle, id, facing.X, facing.Y));

        public void SetRadius(ulong id, float radius) => Check(tropism_set_radius(handle, id, radius));

        public void SetTeam(ulong id, ushort team) => Check(tropism_set_team(handle, id, team));

        public void SetTags(ulong id, ReadOnlySpan<string> tags)
        {
            fixed (byte* text = JoinTags(tags))
            fixed (IntPtr* addresses = FindTags(tags, text))
                Check(tropism_set_tags(handle, id, (byte**)addresses, tags.Length));
        }

        /// <summary>The entity starts afresh with this behaviour, or with null, stops being a bot.</summary>
        public void SetBehaviour(ulong id, string? behaviour)
        {
            fixed (byte* name = names[behaviour]) Check(tropism_set_behaviour(handle, id, name));
        }

        /// <summary>
        /// Gives one bot a list, such as those that it can see. It stands until it is supplied again.
        /// </summary>
        public void Supply(ulong id, string list, ReadOnlySpan<ulong> ids)
        {
            fixed (byte* name = names[list])
            fixed (ulong* first = &First(ids))
                Check(tropism_supply(handle, id, name, first, ids.Length));
        }

        /// <summary>The edge of the world. Bots can sense it, but it stops nothing.</summary>
        public void SetBoxBounds(Vector2 min, Vector2 max)
            => Check(tropism_set_box_bounds(handle, min.X, min.Y, max.X, max.Y));

        public void SetCircleBounds(Vector2 center, float radius)
            => Check(tropism_set_circle_bounds(handle, center.X, center.Y, radius));

        public void ClearBounds() => Check(tropism_clear_bounds(handle));

        public void SetWalls(ReadOnlySpan<Wall> walls)
        {
            fixed (Wall* first = &First(walls)) Check(tropism_set_walls(handle, first, walls.Length));
        }

        /// <summary>Makes something heard in the next step, by bots within range other than its source.</summary>
        public void Emit(string name, Vector2 position, float range, ulong? source = null, ushort team = 0,
            float value = 0, Vector2? place = null)
        {
            var raw = new Event { Position = position, Range = range, Team = team, Value = value };
            if (source is ulong id) (raw.Source, raw.HasSource) = (id, 1);
            if (place is Vector2 point) (raw.Place, raw.HasPlace) = (point, 1);
            fixed (byte* text = names[name]) Check(tropism_emit(handle, text, &raw));
        }

        /// <summary>
        /// The cells of a <c>Supplied</c> layer, row after row from the lowest y, for one team or for all.
        /// </summary>
        public void SetLayer(string layer, Vector2 origin, float cell, uint columns, ReadOnlySpan<float> values,
            ushort? team = null)
        {
            var grid = new Grid { Origin = origin, Cell = cell, Columns = columns };
            fixed (byte* name = names[layer])
            fixed (float* first = &First(values))
                Check(tropism_set_layer(handle, name, team ?? -1, &grid, first, values.Length));
        }

        /// <summary>Overrides a param for every bot of a behaviour, present and future. Null undoes that.</summary>
        public void SetParam(string behaviour, string param, float? value)
        {
            fixed (byte* owner = names[behaviour], name = names[param])
                Check(value is float number
                    ? tropism_set_param(handle, owner, name, number) : tropism_clear_param(handle, owner, name));
        }

        /// <summary>Gives every behaviour the params of its preset of this name, or with null, its file's.</summary>
        public void SetPreset(string? preset)
        {
            fixed (byte* name = names[preset]) Check(tropism_set_preset(handle, name));
        }

        /// <summary>Overrides a param for one bot. Null undoes that.</summary>
        public void SetBotParam(ulong id, string param, float? value)
        {
            fixed (byte* name = names[param])
                Check(value is float number
                    ? tropism_set_bot_param(handle, id, name, number) : tropism_clear_bot_param(handle, id, name));
        }

        /// <summary>Makes a bot think only in one step of so many. In between, its intent stands.</summary>
        public void SetThinkInterval(ulong id, uint steps) => Check(tropism_set_think_interval(handle, id, steps));

        static Native.Value Raw(in Value value, Vector2* points) => new Native.Value
        {
            Kind = value.Kind,
            Number = value.Number,
            Vector = value.Vector,
            Entity = value.Entity,
            Points = points,
            PointCount = value.Path.Length,
        };

        /// <summary>End to end, so that one pin holds them all.</summary>
        Span<byte> JoinTags(ReadOnlySpan<string> tags)
        {
            int length = 0;
            foreach (var tag in Listed(tags))
                length += (names[tag] ?? throw new ArgumentException("a tag is null", nameof(tags))).Length;
            var text = Room(ref tagText, length);
            var rest = text;
            foreach (var tag in Listed(tags))
            {
                ReadOnlySpan<byte> bytes = names[tag];
                bytes.CopyTo(rest);
                rest = rest.Slice(bytes.Length);
            }
            return text;
        }

        Span<IntPtr> FindTags(ReadOnlySpan<string> tags, byte* text)
        {
            var addresses = Room(ref tagAddresses, tags.Length);
            for (int i = 0; i < tags.Length; text += names[Listed(tags)[i++]]!.Length) addresses[i] = (IntPtr)text;
            return addresses;
        }
    }
}
