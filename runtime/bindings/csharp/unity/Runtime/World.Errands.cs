#nullable enable
using System;
using System.Runtime.InteropServices;
using static Tropism.Native;

namespace Tropism
{
    /// <summary>One firing of an action that takes time.</summary>
    public readonly struct Attempt
    {
        public Attempt(ulong id, string action, uint number) => (Id, Action, Number) = (id, action, number);

        /// <summary>The bot.</summary>
        public ulong Id { get; }
        public string Action { get; }
        /// <summary>Tells it from the bot's other attempts at that action.</summary>
        public uint Number { get; }
    }

    /// <summary>How an order ended.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct OrderReport
    {
        /// <summary>The bot.</summary>
        public ulong Id { get; }
        /// <summary>As <see cref="World.Order"/> gave it.</summary>
        public uint Number { get; }
        uint Outcome { get; }
        public bool HasSucceeded => Outcome != 0;
    }

    public sealed unsafe partial class World
    {
        Attempt[] attempts = Array.Empty<Attempt>(), cancelled = Array.Empty<Attempt>();
        OrderReport[] reports = Array.Empty<OrderReport>();

        /// <summary>The actions of the last step that take time, in order of id.</summary>
        public Span<Attempt> Attempts()
        {
            Check(tropism_attempts(handle, out var raw, out var count));
            return Fill(ref attempts, raw, count);
        }

        /// <summary>The attempts that bots gave up in the last step. Stop these before you begin any.</summary>
        public Span<Attempt> Cancelled()
        {
            Check(tropism_cancelled(handle, out var raw, out var count));
            return Fill(ref cancelled, raw, count);
        }

        /// <summary>Reports how an attempt went. One that is already over stays as it is.</summary>
        public void Finish(Attempt attempt, bool hasSucceeded)
        {
            fixed (byte* name = names[attempt.Action])
                Check(tropism_finish(handle, attempt.Id, name, attempt.Number, hasSucceeded ? 1u : 0));
        }

        /// <summary>Gives a bot an order, and returns its number. Unless it is queued, it replaces all others.</summary>
        public uint Order(ulong id, string order, bool isQueued = false, params (string Name, Value Value)[] values)
        {
            var (pins, raw) = (new GCHandle[values.Length], new Native.Value[values.Length]);
            var keys = new IntPtr[values.Length];
            try
            {
                for (int i = 0; i < values.Length; i++)
                {
                    pins[i] = GCHandle.Alloc(names[values[i].Name], GCHandleType.Pinned);
                    // An order carries no path.
                    (keys[i], raw[i]) = (pins[i].AddrOfPinnedObject(), Raw(values[i].Value, null));
                }
                fixed (byte* name = names[order])
                fixed (IntPtr* key = keys)
                fixed (Native.Value* value = raw)
                {
                    uint queued = isQueued ? 1u : 0;
                    Check(tropism_order(handle, id, name, (byte**)key, value, values.Length, queued, out var number));
                    return number;
                }
            }
            finally
            {
                foreach (var pin in pins)
                    if (pin.IsAllocated) pin.Free();
            }
        }

        /// <summary>Takes back all of a bot's orders. They get no report.</summary>
        public void ClearOrders(ulong id) => Check(tropism_clear_orders(handle, id));

        /// <summary>The orders that ended in the last step, in order of id.</summary>
        public Span<OrderReport> OrderReports()
        {
            Check(tropism_order_reports(handle, out var raw, out var count));
            var filled = Room(ref reports, count);
            for (int i = 0; i < count; i++) filled[i] = Alive(raw[i]);
            return filled;
        }

        Span<Attempt> Fill(ref Attempt[] kept, Native.Attempt* raw, nint count)
        {
            var filled = Room(ref kept, count);
            for (int i = 0; i < count; i++)
                filled[i] = Alive(new Attempt(raw[i].Id, names.At(raw[i].Action), raw[i].Number));
            return filled;
        }
    }
}
