#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Tropism
{
    /// <summary>Frees its world when it is disposed or collected, and never during a call.</summary>
    internal sealed class WorldHandle : SafeHandle
    {
        public WorldHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle() => Native.tropism_world_free(handle) == Status.Ok;
    }

    /// <summary>The declarations of tropism.h.</summary>
    internal static unsafe class Native
    {
        public const uint AbiVersion = 1;

#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        public const string Library = "__Internal";
#else
        public const string Library = "tropism_c";
#endif
        public const CallingConvention C = CallingConvention.Cdecl;

        [StructLayout(LayoutKind.Sequential)]
        public struct Spawn
        {
            public Vector2 Position, Velocity, Heading;
            public float Radius;
            public ushort Team;
            public byte* Behaviour;
            public byte** Tags;
            public nint TagCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Value
        {
            public ValueKind Kind;
            public float Number;
            public Vector2 Vector;
            public ulong Entity;
            public IntPtr Text;
            public Vector2* Points;
            public nint PointCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Row
        {
            public Value Value;
            public IntPtr Kind, Name, Text, File;
            public uint Line, Depth;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Answer
        {
            public Question Question;
            public uint IsOpen;
            public float Length;
            public Vector2* Corners;
            public nint CornerCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Attempt
        {
            public ulong Id;
            public IntPtr Action;
            public uint Number;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Event
        {
            public ulong Source;
            public Vector2 Position, Place;
            public float Range, Value;
            public ushort Team;
            public byte HasSource, HasPlace;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Grid
        {
            public Vector2 Origin;
            public float Cell;
            public uint Columns;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Piece
        {
            public byte* Name;
            public Vector2* Points;
            public nint PointCount;
            public Shape Shape;
            public Blocks Blocks;
            public float Cost, Radius;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Crossing
        {
            public ulong Id;
            public Vector2 From, To;
            public IntPtr Link;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Intent
        {
            public ulong Id;
            public Vector2 Velocity, Heading, Facing, Destination;
            public IntPtr State;
            public byte HasDestination, Decided;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Action
        {
            public ulong Id;
            public IntPtr Name;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Line
        {
            public Vector2 From, To;
            public IntPtr Name;
            public uint Colour;
        }

        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new TropismException(status, Read(tropism_last_error()));
        }

        public static string Read(IntPtr text) => Marshal.PtrToStringUTF8(text) ?? "";

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr tropism_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern uint tropism_abi_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_world_new(ulong seed, out WorldHandle result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_world_free(IntPtr world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_load_bundle(WorldHandle world, byte* bytes, nint length);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_spawn(WorldHandle world, ulong id, Spawn* spawn);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_despawn(WorldHandle world, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_motions(WorldHandle world, Motion* motions, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_numbers(WorldHandle world, byte* attribute, ulong* ids, nint idCount,
            float* numbers, nint numberCount);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_attribute(WorldHandle world, ulong id, byte* attribute, Value* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_heading(WorldHandle world, ulong id, float x, float y);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_facing(WorldHandle world, ulong id, float x, float y);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_radius(WorldHandle world, ulong id, float radius);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_team(WorldHandle world, ulong id, ushort team);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_tags(WorldHandle world, ulong id, byte** tags, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_behaviour(WorldHandle world, ulong id, byte* behaviour);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_supply(WorldHandle world, ulong id, byte* list, ulong* ids, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_box_bounds(WorldHandle world, float minX, float minY, float maxX,
            float maxY);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_circle_bounds(WorldHandle world, float x, float y, float radius);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_clear_bounds(WorldHandle world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_walls(WorldHandle world, Wall* walls, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_load_level(WorldHandle world, byte* bytes, nint length);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_level(WorldHandle world, Piece* pieces, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_pieces(WorldHandle world, Piece* pieces, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_remove_piece(WorldHandle world, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_switch_piece(WorldHandle world, byte* name, uint isOn);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_planning_budget(WorldHandle world, uint work);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_route(WorldHandle world, ulong id, out uint fallsShort,
            out Vector2* points, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_pedals(WorldHandle world, ulong id, out Vector2 result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_crossings(WorldHandle world, out Crossing* crossings, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_global(WorldHandle world, byte* name, Value* value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_emit(WorldHandle world, byte* name, Event* sound);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_layer(WorldHandle world, byte* name, int team, Grid* grid,
            float* values, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_think_interval(WorldHandle world, ulong id, uint steps);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_step(WorldHandle world, float dt);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_intent(WorldHandle world, ulong id, out Intent result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_intents(WorldHandle world, out Intent* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_actions(WorldHandle world, out Action* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_action_value(WorldHandle world, ulong id, byte* action, byte* key,
            out Value result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_target(WorldHandle world, ulong id, byte* sense, out Value result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_refuse(WorldHandle world, ulong id, byte* action);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_states(WorldHandle world, ulong id, out IntPtr* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_attempts(WorldHandle world, out Attempt* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_cancelled(WorldHandle world, out Attempt* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_finish(WorldHandle world, ulong id, byte* action, uint number,
            uint hasSucceeded);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_order(WorldHandle world, ulong id, byte* name, byte** keys, Value* values,
            nint count, uint isQueued, out uint number);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_clear_orders(WorldHandle world, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_order_reports(WorldHandle world, out OrderReport* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_preset(WorldHandle world, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_param(WorldHandle world, byte* behaviour, byte* name, float value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_clear_param(WorldHandle world, byte* behaviour, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_bot_param(WorldHandle world, ulong id, byte* name, float value);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_clear_bot_param(WorldHandle world, ulong id, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_debug_lines(WorldHandle world, ulong id, float dt, float arrowLength,
            out Line* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_check_inputs(WorldHandle world, out IntPtr result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_notices(WorldHandle world, out IntPtr result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_set_question_budget(WorldHandle world, uint lines, uint ways);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_questions(WorldHandle world, out Question* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_answer(WorldHandle world, Answer* answers, nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_describe(WorldHandle world, byte* behaviour, out Row* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_explain(WorldHandle world, ulong id, float dt, out Row* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_copy_from(WorldHandle world, WorldHandle other);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_save(WorldHandle world, out byte* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_world_restore(byte* bytes, nint length, out WorldHandle result);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_start_recording(WorldHandle world, float seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_take_recording(WorldHandle world, out byte* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_copy_recording(WorldHandle world, out byte* result, out nint count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_stop_recording(WorldHandle world);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status tropism_replay(byte* bytes, nint length, out Verdict result);
    }
}
