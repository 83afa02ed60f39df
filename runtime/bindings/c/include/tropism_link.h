/*
 * Links a development build to the Tropism editor. docs/link.md is the manual, and the rules in tropism.h apply.
 *
 * The library has these calls only if it was built with `--features link`.
 */

#ifndef TROPISM_LINK_H
#define TROPISM_LINK_H

#include "tropism.h"

#ifdef __cplusplus
extern "C" {
#endif

// A link, or null for none. It is a handle, and points to nothing.
typedef struct TropismLinkHandle *TropismLink;

// Starts a thread that connects, and reconnects, to the editor. `key` is the one that the editor shows. If it is null,
// it comes from the environment variable TROPISM_LINK, and without that the link is off.
TropismStatus tropism_link_open(const char *name, const char *key, TropismLink *out);

// Takes in the editor's changes, and sends what has happened. Call it before each tick, and keep calling it while
// paused. It never waits. `runs` is false if the editor asks the game to leave this tick out.
//
// It makes the world record its last 30 seconds, unless it records already. Do not also call tropism_take_recording.
TropismStatus tropism_link_update(TropismLink link, TropismWorld world, bool *runs);

// Says whether it is connected, and lends a sentence on how it stands.
TropismStatus tropism_link_status(TropismLink link, bool *is_linked, const char **sentence);

// Closing null does nothing. The thread ends within a few seconds, so do not unload the library sooner.
TropismStatus tropism_link_close(TropismLink link);

#ifdef __cplusplus
}
#endif

#endif
