#nullable enable
// A shipping build does not define this, and its library is not built with the feature `link`.
#if TROPISM_LINK
using System;
using System.Runtime.InteropServices;
using static Tropism.Native;

namespace Tropism
{
    /// <summary>A link to the editor, which connects and reconnects by itself.</summary>
    public sealed unsafe class Link : IDisposable
    {
        readonly LinkHandle handle;

        /// <summary>
        /// <paramref name="key"/> is the one that the editor shows. If it is null, it comes from the environment
        /// variable TROPISM_LINK, and without that the link is off.
        /// </summary>
        public Link(string name, string? key = null)
        {
            var names = new Names();
            try
            {
                fixed (byte* game = names[name], secret = names[key]) Check(tropism_link_open(game, secret, out handle));
            }
            catch (EntryPointNotFoundException missing)
            {
                throw new NotSupportedException("tropism_c was built without `--features link`", missing);
            }
        }

        public void Dispose() => handle.Dispose();

        public bool IsLinked => Ask().isLinked;

        /// <summary>A sentence on how it stands, with the editor's reason if it was refused.</summary>
        public string Status => Ask().sentence;

        /// <summary>
        /// Takes in the editor's changes, and sends what has happened. Call it before each tick, and keep calling it
        /// while paused. It never waits. False if the editor asks the game to leave this tick out.
        /// </summary>
        public bool Update(World world)
        {
            Check(tropism_link_update(handle, world.Handle, out byte runs));
            return runs != 0;
        }

        (bool isLinked, string sentence) Ask()
        {
            Check(tropism_link_status(handle, out byte isLinked, out var sentence));
            var answer = (isLinked != 0, Read(sentence));
            GC.KeepAlive(handle);
            return answer;
        }

        sealed class LinkHandle : SafeHandle
        {
            public LinkHandle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle() => tropism_link_close(handle) == Tropism.Status.Ok;
        }

        [DllImport(Library, CallingConvention = C)]
        static extern Status tropism_link_open(byte* name, byte* key, out LinkHandle result);
        [DllImport(Library, CallingConvention = C)]
        static extern Status tropism_link_update(LinkHandle link, WorldHandle world, out byte runs);
        [DllImport(Library, CallingConvention = C)]
        static extern Status tropism_link_status(LinkHandle link, out byte isLinked, out IntPtr sentence);
        [DllImport(Library, CallingConvention = C)]
        static extern Status tropism_link_close(IntPtr link);
    }

    public sealed partial class World
    {
        internal WorldHandle Handle => handle;
    }
}
#endif
