#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Tropism
{
    /// <summary>Carries names both ways. Only the first use of each makes garbage.</summary>
    internal sealed class Names
    {
        /// <summary>A game that makes names up as it goes cannot fill memory with them.</summary>
        const int MaxEncoded = 4096;

        readonly Dictionary<string, byte[]> encoded = new Dictionary<string, byte[]>();
        // Keyed by long, since Mono boxes an IntPtr to compare it.
        readonly Dictionary<long, string> decoded = new Dictionary<long, string>();

        /// <summary>UTF-8 that ends in a zero. Null stays null, which the library reports or accepts.</summary>
        public byte[]? this[string? name]
        {
            get
            {
                if (name == null) return null;
                if (encoded.TryGetValue(name, out var bytes)) return bytes;
                if (name.Contains('\0'))
                    throw new TropismException(Status.InvalidArgument, "a name cannot hold a zero");
                if (encoded.Count == MaxEncoded) encoded.Clear();
                return encoded[name] = Encoding.UTF8.GetBytes(name + '\0');
            }
        }

        /// <summary>The library gives each name one address for the life of its world.</summary>
        public string At(IntPtr address)
        {
            return decoded.TryGetValue((long)address, out var name)
                ? name : decoded[(long)address] = Native.Read(address);
        }
    }
}
