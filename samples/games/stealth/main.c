// A thief robs two guarded rooms, drawn as text. Usage: stealth BUNDLE [RECORDING_TO_WRITE]
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bots.h"
#include "tropism.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Ids are indexes into `bodies`.
enum { THIEF, WEST_GUARD, EAST_GUARD, JEWEL, BODIES };
enum { WIDTH = 800, HEIGHT = 400, COLUMNS = 64, ROWS = 16, TICKS_A_SECOND = 60, SECONDS = 40 };

static const TropismWall walls[] = {
    {{400, 0}, {400, 150}, 4}, {{400, 250}, {400, 400}, 4}, {{200, 130}, {200, 290}, 4}, {{610, 90}, {610, 230}, 4}};
static const TropismVec2 routes[][2] = {{{300, 60}, {100, 60}}, {{700, 320}, {500, 200}}};
static const TropismVec2 hiding_places[] = {{740, 60}, {60, 340}};
static TropismMotion bodies[BODIES];
static TropismWorld world;

static void must(TropismStatus status) {
    if (status != TROPISM_OK) {
        fprintf(stderr, "%s\n", tropism_last_error());
        exit(1);
    }
}

static FILE *open_file(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    if (!file) {
        perror(path);
        exit(1);
    }
    return file;
}

static void spawn(uint64_t id, const char *behaviour, const char *tag, TropismVec2 at) {
    bodies[id] = (TropismMotion){.id = id, .position = at};
    must(tropism_spawn(
        world, id,
        &(TropismSpawn){.position = at, .radius = 12, .behaviour = behaviour, .tags = &tag, .tag_count = 1}));
}

static void set_up(const char *bundle_path) {
    static uint8_t bundle[1 << 20];
    FILE *file = open_file(bundle_path, "rb");
    size_t length = fread(bundle, 1, sizeof bundle, file);
    fclose(file);

    must(tropism_world_new(1, &world));
    must(tropism_load_bundle(world, bundle, length));
    must(tropism_set_box_bounds(world, 0, 0, WIDTH, HEIGHT));
    must(tropism_set_walls(world, walls, COUNT(walls)));
    spawn(THIEF, BOTS_BEHAVIOUR_THIEF, BOTS_TAG_PLAYER, hiding_places[1]);
    spawn(JEWEL, NULL, BOTS_TAG_LOOT, hiding_places[0]);
    for (size_t i = 0; i < COUNT(routes); i++) {
        TropismValue route = {.kind = TROPISM_TYPE_PATH, .points = routes[i], .point_count = COUNT(routes[i])};
        spawn(WEST_GUARD + i, BOTS_BEHAVIOUR_GUARD, BOTS_TAG_GUARD, routes[i][0]);
        must(tropism_set_attribute(world, WEST_GUARD + i, BOTS_ATTRIBUTE_ROUTE, &route));
    }
    must(tropism_set_bot_param(world, EAST_GUARD, BOTS_PARAM_SIGHT_RANGE, 200));
}

static void make_heard(const char *name, float range) {
    must(tropism_emit(world, name, &(TropismEvent){.position = bodies[THIEF].position, .range = range}));
}

static void move_bots(float dt) {
    const TropismIntent *intents;
    size_t count;
    must(tropism_set_motions(world, bodies, BODIES));
    must(tropism_step(world, dt));
    must(tropism_intents(world, &intents, &count));
    for (size_t i = 0; i < count; i++) {
        TropismMotion *body = &bodies[intents[i].id];
        body->velocity = intents[i].velocity;
        body->position.x += body->velocity.x * dt;
        body->position.y += body->velocity.y * dt;
    }
}

static bool thief_touches(int id) {
    return hypotf(bodies[id].position.x - bodies[THIEF].position.x, bodies[id].position.y - bodies[THIEF].position.y) <
           24;
}

static void plot(char screen[ROWS][COLUMNS], TropismVec2 at, char mark) {
    int column = (int)(at.x * COLUMNS / WIDTH), row = (int)(at.y * ROWS / HEIGHT);
    if (column >= 0 && column < COLUMNS && row >= 0 && row < ROWS) screen[row][column] = mark;
}

// Build with -DTROPISM_LINK to watch it from the editor. It then runs in real time.
#ifdef TROPISM_LINK
#include <threads.h>

#include "tropism_link.h"

static void await_tick(void) {
    static TropismLink link;
    if (!link) must(tropism_link_open("Stealth", NULL, &link));
    for (bool runs = false; !runs;) {
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / TICKS_A_SECOND}, NULL);
        must(tropism_link_update(link, world, &runs));
    }
}
#else
static void await_tick(void) {}
#endif

static void draw(void) {
    char screen[ROWS][COLUMNS];
    memset(screen, '.', sizeof screen);
    for (size_t i = 0; i < COUNT(walls); i++) {
        for (TropismVec2 at = walls[i].from; at.y < walls[i].to.y; at.y += 10) plot(screen, at, '#');
    }
    for (int id = 0; id < BODIES; id++) plot(screen, bodies[id].position, "TGG*"[id]);
    for (int row = 0; row < ROWS; row++) printf("%.*s\n", COLUMNS, screen[row]);
    for (uint64_t id = WEST_GUARD; id <= EAST_GUARD; id++) {
        TropismIntent intent;
        must(tropism_intent(world, id, &intent));
        printf("guard %d: %s\n", (int)id, intent.state);
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: stealth BUNDLE [RECORDING_TO_WRITE]\n", stderr);
        return 2;
    }
    set_up(argv[1]);
    if (argc > 2) must(tropism_start_recording(world, 0));

    int stolen = 0, caught = 0;
    for (int tick = 1; tick <= SECONDS * TICKS_A_SECOND; tick++) {
        await_tick();
        move_bots(1.0f / TICKS_A_SECOND);
        if (tick % 30 == 0)
            make_heard(BOTS_EVENT_NOISE, hypotf(bodies[THIEF].velocity.x, bodies[THIEF].velocity.y) / 2);
        if (thief_touches(JEWEL)) {
            must(tropism_despawn(world, JEWEL));
            spawn(JEWEL, NULL, BOTS_TAG_LOOT, hiding_places[++stolen % 2]);
        }
        if (thief_touches(WEST_GUARD) || thief_touches(EAST_GUARD)) {
            make_heard(BOTS_EVENT_ALL_CLEAR, 2 * WIDTH);
            bodies[THIEF].position = (TropismVec2){bodies[THIEF].position.x < WIDTH / 2 ? WIDTH - 40 : 40, HEIGHT - 40};
            caught++;
        }
        if (tick % (10 * TICKS_A_SECOND) == 0) draw();
    }
    printf("stolen: %d, caught: %d\n", stolen, caught);

    const char *mismatches;
    must(tropism_check_inputs(world, &mismatches));
    if (*mismatches) fprintf(stderr, "%s\n", mismatches);
    if (argc > 2) {
        const uint8_t *bytes;
        size_t length;
        must(tropism_take_recording(world, &bytes, &length));
        FILE *file = open_file(argv[2], "wb");
        size_t written = fwrite(bytes, 1, length, file);
        if (fclose(file) != 0 || written != length) {
            perror(argv[2]);
            return 1;
        }
    }
    must(tropism_world_free(world));
    return 0;
}
