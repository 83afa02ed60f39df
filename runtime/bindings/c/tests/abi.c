// Usage: abi ECHO_BUNDLE FASTER_BUNDLE MAZE_LEVEL. The second is the first with `speed` at 40.
#include <math.h>
#include <string.h>

#include "files.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == TROPISM_OK)
#define FAILS(call, status, phrase) CHECK((call) == (status) && strstr(tropism_last_error(), phrase))

enum { BOT = 1, PREY = 2 };
static const float DT = 1.0f / 60;
static uint8_t *bundle, *faster;
static size_t bundle_length, faster_length;

static void check(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "abi.c:%d: %s\nlast error: %s\n", line, text, tropism_last_error());
        exit(1);
    }
}

static TropismWorld hunt(void) {
    TropismWorld world;
    OK(tropism_world_new(7, &world));
    OK(tropism_load_bundle(world, bundle, bundle_length));
    OK(tropism_spawn(world, BOT, &(TropismSpawn){.behaviour = "echo", .radius = 3, .team = 4}));
    OK(tropism_spawn(world, PREY,
                     &(TropismSpawn){.position = {0, 50}, .tags = (const char *[]){"prey"}, .tag_count = 1}));
    return world;
}

static TropismIntent step(TropismWorld world) {
    TropismIntent intent;
    OK(tropism_step(world, DT));
    OK(tropism_intent(world, BOT, &intent));
    return intent;
}

static TropismValue echo(TropismWorld world, const char *key) {
    TropismValue value;
    OK(tropism_action_value(world, BOT, "echo", key, &value));
    return value;
}

static void every_input_comes_back(void) {
    TropismWorld world = hunt();
    const char *report;
    OK(tropism_set_numbers(world, "brav", (uint64_t[]){BOT}, 1, (float[]){1}, 1));
    OK(tropism_check_inputs(world, &report));
    CHECK(strstr(report, "did you mean `brave`?") && strstr(report, "`wind`, which the game has never supplied"));

    TropismValue route = {.kind = TROPISM_TYPE_PATH, .points = (TropismVec2[]){{1, 2}, {3, 4}}, .point_count = 2};
    TropismEvent noise = {.source = PREY, .has_source = 1, .place = {8, 9}, .has_place = 1, .range = 9, .value = 6};
    OK(tropism_set_motions(world, (TropismMotion[]){{PREY, {30, 0}, {5, 6}}}, 1));
    OK(tropism_set_numbers(world, "hp", (uint64_t[]){PREY, BOT}, 2, (float[]){1, 42}, 2));
    OK(tropism_set_attribute(world, BOT, "brave", &(TropismValue){.kind = TROPISM_TYPE_BOOL, .number = 1}));
    OK(tropism_set_attribute(world, BOT, "boss", &(TropismValue){.kind = TROPISM_TYPE_ENTITY, .entity = PREY}));
    OK(tropism_set_attribute(world, BOT, "route", &route));
    OK(tropism_set_global(world, "wind", &(TropismValue){.kind = TROPISM_TYPE_VECTOR, .vector = {7, 8}}));
    OK(tropism_set_facing(world, BOT, 0, -1));
    OK(tropism_emit(world, "noise", &noise));
    OK(tropism_supply(world, BOT, "seen", (uint64_t[]){PREY}, 1));
    OK(tropism_set_layer(world, "danger", -1, &(TropismGrid){{-5, -5}, 10, 1}, (float[]){0.5f}, 1));
    OK(tropism_set_box_bounds(world, -20, -99, 99, 99));

    TropismIntent intent = step(world);
    CHECK(intent.velocity.x == 10 && intent.heading.x == 1 && strcmp(intent.state, "hunt") == 0 && intent.decided);
    CHECK(intent.has_destination && intent.destination.x == 30);
    CHECK(echo(world, "hp").number == 42 && echo(world, "brave").number == 1 && echo(world, "boss").entity == PREY);
    CHECK(echo(world, "route").points[1].y == 4 && echo(world, "wind").vector.y == 8);
    CHECK(echo(world, "radius").number == 3 && echo(world, "team").number == 4 && echo(world, "facing").vector.y == -1);
    CHECK(echo(world, "prey_velocity").vector.y == 6 && strcmp(echo(world, "state").text, "hunt") == 0);
    CHECK(echo(world, "loudness").number == 6 && echo(world, "place").vector.y == 9 &&
          echo(world, "source").entity == PREY);
    CHECK(echo(world, "seen").number == 1 && echo(world, "danger").number == 0.5f && echo(world, "edge").number == 20);

    TropismValue target;
    const TropismLine *lines;
    size_t count;
    OK(tropism_target(world, BOT, "prey", &target));
    OK(tropism_debug_lines(world, BOT, DT, 25, &lines, &count));
    CHECK(target.entity == PREY && count > 3 && strcmp(lines[0].name, "chase") == 0 && lines[0].to.x == 25);
    OK(tropism_set_walls(world, &(TropismWall){{15, -50}, {15, 50}, 1}, 1));
    CHECK(strcmp(step(world).state, "rest") == 0);
    OK(tropism_world_free(world));
}

static void overrides_reloads_saves_and_recordings(void) {
    TropismWorld world = hunt(), restored;
    const TropismAction *actions;
    const uint8_t *bytes;
    size_t count;
    OK(tropism_start_recording(world, 0));
    // Refusing the first roar spares its cooldown, so it comes once more.
    for (int i = 0; i < 3; i++) {
        step(world);
        OK(tropism_actions(world, &actions, &count));
        CHECK(count == (i < 2 ? 2 : 1) && strcmp(actions[0].name, "echo") == 0);
        if (i == 0) OK(tropism_refuse(world, BOT, "roar"));
    }
    OK(tropism_set_param(world, "echo", "speed", 20));
    OK(tropism_set_bot_param(world, BOT, "speed", 30));
    CHECK(step(world).velocity.y == 30);
    OK(tropism_clear_bot_param(world, BOT, "speed"));
    CHECK(step(world).velocity.y == 20);
    OK(tropism_clear_param(world, "echo", "speed"));
    OK(tropism_load_bundle(world, faster, faster_length));
    CHECK(step(world).velocity.y == 40);

    OK(tropism_save(world, &bytes, &count));
    FAILS(tropism_world_restore(bytes, count - 1, &restored), TROPISM_ERROR_DAMAGED, "cut short");
    OK(tropism_world_restore(bytes, count, &restored));
    CHECK(step(restored).velocity.y == 40);

    TropismVerdict verdict;
    OK(tropism_take_recording(world, &bytes, &count));
    FAILS(tropism_replay(bytes, count - 1, &verdict), TROPISM_ERROR_DAMAGED, "cut short");
    OK(tropism_replay(bytes, count, &verdict));
    CHECK(verdict.ticks == 6 && verdict.differing == 0);
    OK(tropism_world_free(world));
    OK(tropism_world_free(restored));
}

static void a_bot_can_think_less_often(void) {
    TropismWorld world = hunt();
    int thoughts = 0;
    OK(tropism_set_think_interval(world, BOT, 4));
    for (int i = 0; i < 12; i++) thoughts += step(world).decided;
    CHECK(thoughts == 3 && step(world).velocity.y == 10);
    OK(tropism_world_free(world));
}

static void mistakes_are_errors_and_change_nothing(void) {
    TropismWorld world = hunt();
    const TropismIntent *intents;
    TropismValue value;
    size_t count;
    FAILS(tropism_world_new(0, NULL), TROPISM_ERROR_INVALID_ARGUMENT, "`out` is null");
    FAILS(tropism_load_bundle(world, NULL, 9), TROPISM_ERROR_INVALID_ARGUMENT, "`bytes` is null");
    FAILS(tropism_load_bundle(world, bundle, (size_t)-1), TROPISM_ERROR_INVALID_ARGUMENT, "cannot have a length");
    FAILS(tropism_load_bundle(world, faster, faster_length - 1), TROPISM_ERROR_DAMAGED, "cut short");
    FAILS(tropism_spawn(world, 3, NULL), TROPISM_ERROR_INVALID_ARGUMENT, "`spawn` is null");
    FAILS(tropism_spawn(world, 3, &(TropismSpawn){.tag_count = 1}), TROPISM_ERROR_INVALID_ARGUMENT, "`tags` is null");
    FAILS(tropism_spawn(world, 3, &(TropismSpawn){.behaviour = "ecoh"}), TROPISM_ERROR_UNKNOWN_NAME,
          "did you mean `echo`?");
    FAILS(tropism_spawn(world, BOT, &(TropismSpawn){0}), TROPISM_ERROR_WRONG_ENTITY, "already");
    FAILS(tropism_set_bot_param(world, BOT, "\xff", 1), TROPISM_ERROR_INVALID_ARGUMENT, "not UTF-8");
    FAILS(tropism_set_global(world, "wind", &(TropismValue){.kind = 99}), TROPISM_ERROR_INVALID_ARGUMENT, "99");
    FAILS(tropism_set_numbers(world, "hp", (uint64_t[]){1, 2}, 2, (float[]){1}, 1), TROPISM_ERROR_INVALID_ARGUMENT,
          "2 ids");
    FAILS(tropism_set_layer(world, "danger", -1, &(TropismGrid){{0, 0}, 1, 2}, (float[]){1}, 1),
          TROPISM_ERROR_INVALID_ARGUMENT, "rows");
    FAILS(tropism_set_motions(world, (TropismMotion[]){{PREY, {9, 0}, {0, 0}}, {.id = 3}}, 2),
          TROPISM_ERROR_WRONG_ENTITY, "3");
    FAILS(tropism_set_think_interval(world, BOT, 3601), TROPISM_ERROR_INVALID_ARGUMENT, "is 3601");
    FAILS(tropism_step(world, NAN), TROPISM_ERROR_INVALID_ARGUMENT, "dt must be finite");
    FAILS(tropism_intents(world, &intents, NULL), TROPISM_ERROR_INVALID_ARGUMENT, "`count` is null");
    FAILS(tropism_target(world, BOT, "pray", &value), TROPISM_ERROR_UNKNOWN_NAME, "`pray`");

    OK(tropism_step(world, DT));
    OK(tropism_intents(world, &intents, &count));
    CHECK(count == 1 && intents[0].id == BOT && intents[0].velocity.y == 10);

    OK(tropism_world_free(world));
    TropismWorld next = hunt();
    FAILS(tropism_step(world, DT), TROPISM_ERROR_STALE_HANDLE, "freed");
    FAILS(tropism_world_free(world), TROPISM_ERROR_STALE_HANDLE, "freed");
    FAILS(tropism_step(NULL, DT), TROPISM_ERROR_STALE_HANDLE, "never made");
    OK(tropism_world_free(next));
    OK(tropism_world_free(NULL));
}

static bool falls_short(TropismWorld world, float end_x) {
    const TropismVec2 *points;
    size_t count;
    uint32_t is_short;
    step(world);
    OK(tropism_route(world, BOT, &is_short, &points, &count));
    CHECK(count > 0 && points[count - 1].x == end_x);
    return is_short;
}

static void a_level_is_walked(const char *path) {
    size_t count;
    uint8_t *level = read_file(path, &count);
    TropismWorld world = hunt();
    OK(tropism_load_level(world, level, count));
    FAILS(tropism_load_level(world, level, count - 1), TROPISM_ERROR_DAMAGED, "cut short");
    free(level);
    OK(tropism_despawn(world, BOT));
    OK(tropism_spawn(world, BOT, &(TropismSpawn){.behaviour = "walker", .position = {10, 30}, .radius = 5}));
    OK(tropism_set_planning_budget(world, 100000));
    CHECK(falls_short(world, 35));
    OK(tropism_switch_piece(world, "gate", 0));
    CHECK(!falls_short(world, 90));

    const TropismCrossing *crossings;
    TropismPiece jump = {"jump", (TropismVec2[]){{10, 30}, {80, 30}}, 2, TROPISM_SHAPE_LINK, 0, 0.1f, 0};
    OK(tropism_set_pieces(world, &jump, 1));
    step(world);
    step(world);
    OK(tropism_crossings(world, &crossings, &count));
    CHECK(count == 1 && crossings[0].id == BOT && strcmp(crossings[0].link, "jump") == 0 && crossings[0].to.x == 80);
    OK(tropism_remove_piece(world, "jump"));
    FAILS(tropism_remove_piece(world, "jump"), TROPISM_ERROR_UNKNOWN_NAME, "jump");

    const TropismVec2 corners[] = {{0, 0}, {70, 0}, {70, 60}, {0, 60}};
    OK(tropism_set_level(world, &(TropismPiece){NULL, corners, 4, TROPISM_SHAPE_FLOOR, TROPISM_BLOCKS_ALL, 1, 0}, 1));
    CHECK(falls_short(world, 65));
    OK(tropism_world_free(world));
}

static void an_order_is_carried_out_and_reported(void) {
    TropismWorld world = hunt();
    const TropismValue way = {.kind = TROPISM_TYPE_VECTOR, .vector = {0, 1}};
    const TropismAttempt *attempts;
    const TropismOrderReport *reports;
    const char *const *states;
    size_t count;
    uint32_t order;
    TropismVec2 pedals;
    OK(tropism_set_behaviour(world, BOT, "cart"));
    step(world);
    OK(tropism_pedals(world, BOT, &pedals));
    CHECK(pedals.x == 1 && pedals.y == -1);

    OK(tropism_set_behaviour(world, BOT, "errand"));
    OK(tropism_set_preset(world, "hard"));
    FAILS(tropism_order(world, BOT, "fetch", (const char *[]){"wya"}, &way, 1, 0, &order), TROPISM_ERROR_UNKNOWN_NAME,
          "`way`");
    OK(tropism_order(world, BOT, "fetch", (const char *[]){"way"}, &way, 1, 0, &order));
    CHECK(step(world).velocity.y == 30);
    OK(tropism_states(world, BOT, &states, &count));
    CHECK(count == 2 && strcmp(states[1], "fetch.lift") == 0);
    OK(tropism_attempts(world, &attempts, &count));
    CHECK(count == 1);
    OK(tropism_finish(world, attempts[0].id, attempts[0].action, attempts[0].number, 1));
    step(world);
    OK(tropism_order_reports(world, &reports, &count));
    CHECK(count == 1 && reports[0].number == order && reports[0].has_succeeded);

    OK(tropism_order(world, BOT, "fetch", NULL, NULL, 0, 1, &order));
    step(world);
    OK(tropism_clear_orders(world, BOT));
    step(world);
    OK(tropism_cancelled(world, &attempts, &count));
    CHECK(count == 1 && strcmp(attempts[0].action, "lift") == 0);
    OK(tropism_world_free(world));
}

static void the_game_answers_sight_and_routes(void) {
    TropismWorld world = hunt();
    const TropismQuestion *questions;
    size_t count;
    OK(tropism_set_question_budget(world, 8, 8));
    CHECK(step(world).state[0] == 0);
    OK(tropism_questions(world, &questions, &count));
    CHECK(count == 1 && questions[0].id == BOT && questions[0].topic == TROPISM_TOPIC_SIGHT && questions[0].to.y == 50);
    FAILS(tropism_answer(world, &(TropismAnswer){.question.topic = 9}, 1), TROPISM_ERROR_INVALID_ARGUMENT, "topic");
    OK(tropism_answer(world, &(TropismAnswer){.question = questions[0], .is_open = 1}, 1));
    CHECK(strcmp(step(world).state, "hunt") == 0);

    OK(tropism_set_behaviour(world, BOT, "walker"));
    step(world);
    OK(tropism_questions(world, &questions, &count));
    CHECK(count == 1 && questions[0].topic == TROPISM_TOPIC_ROUTE);
    OK(tropism_answer(world, &(TropismAnswer){questions[0], 0, 0, (TropismVec2[]){{5, 9}, {7, 30}}, 2}, 1));
    CHECK(falls_short(world, 7));
    OK(tropism_world_free(world));
}

static const TropismRow *find(const TropismRow *rows, size_t count, const char *kind, const char *name) {
    while (count > 0 && (strcmp(rows->kind, kind) != 0 || strcmp(rows->name, name) != 0)) rows++, count--;
    CHECK(count > 0);
    return rows;
}

static void a_behaviour_and_a_bots_reasons_are_listed(void) {
    TropismWorld world = hunt();
    const TropismRow *rows, *row;
    size_t count;
    OK(tropism_describe(world, "echo", &rows, &count));
    row = find(rows, count, "param", "speed");
    CHECK(row->value.number == 10 && row->depth == 1 && row->line == 5 && strcmp(row->file, "echo.ron") == 0);
    CHECK(strcmp(find(rows, count, "global", "wind")->text, "vector") == 0);
    CHECK(find(rows, count, "action", "echo") + 1 == find(rows, count, "key", "hp"));
    CHECK(find(rows, count, "state", "rest") && find(rows, count, "event", "noise"));
    OK(tropism_describe(world, NULL, &rows, &count));
    CHECK(find(rows, count, "behaviour", "cart.ron") && find(rows, count, "order", "fetch"));

    OK(tropism_explain(world, BOT, DT, &rows, &count));
    CHECK(strcmp(rows[0].kind, "decision") == 0 && strcmp(rows[0].value.text, "hunt") == 0);
    row = find(rows, count, "state", "hunt");
    CHECK(row->value.number == 2 && strcmp(row[1].text, "exists(prey)") == 0 && row[1].value.number == 1);
    CHECK(find(rows, count, "term", "chase")->value.vector.y == 1);
    CHECK(find(rows, count, "sense", "prey")[1].value.entity == PREY);
    CHECK(strcmp(find(rows, count, "action", "roar")->text, "Fired") == 0);
    FAILS(tropism_explain(world, PREY, DT, &rows, &count), TROPISM_ERROR_WRONG_ENTITY, "2");
    OK(tropism_world_free(world));
}

static void a_world_rolls_back(void) {
    TropismWorld world = hunt(), kept;
    OK(tropism_world_new(0, &kept));
    OK(tropism_copy_from(kept, world));
    OK(tropism_despawn(world, PREY));
    CHECK(strcmp(step(world).state, "rest") == 0);
    OK(tropism_copy_from(world, kept));
    OK(tropism_copy_from(world, world));
    OK(tropism_world_free(kept));
    FAILS(tropism_copy_from(world, kept), TROPISM_ERROR_STALE_HANDLE, "freed");
    CHECK(strcmp(step(world).state, "hunt") == 0);
    OK(tropism_world_free(world));
}

int main(int argc, char **argv) {
    CHECK(argc == 4 && tropism_abi_version() == TROPISM_ABI_VERSION);
    bundle = read_file(argv[1], &bundle_length);
    faster = read_file(argv[2], &faster_length);
    every_input_comes_back();
    overrides_reloads_saves_and_recordings();
    a_bot_can_think_less_often();
    an_order_is_carried_out_and_reported();
    mistakes_are_errors_and_change_nothing();
    a_level_is_walked(argv[3]);
    the_game_answers_sight_and_routes();
    a_behaviour_and_a_bots_reasons_are_listed();
    a_world_rolls_back();
    free(bundle);
    free(faster);
    puts("C: passed");
    return 0;
}
