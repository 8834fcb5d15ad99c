/* The history: a chain of eras, each a snapshot and all that the host did from then until the next. */
#include "sim/history_copy.h"
#include "sim/read.h"
#include <inttypes.h>
#include <lull/history.h>

enum { USUAL_SNAPSHOTS = 60 };

typedef struct Era {
    struct Era *older, *newer;
    lull_snapshot *snapshot;
    int64_t tick;
    uint32_t inputs;
    Happening *first, **end;
} Era;

typedef struct History {
    lull_history_options options;
    Era *oldest, *newest; /* null only if memory ran out for the first snapshot */
    uint64_t count, bytes;
    int64_t due; /* the tick of the next snapshot */
} History;

static bool is_before(int64_t tick, uint32_t inputs, int64_t other_tick, uint32_t other_inputs) {
    return tick < other_tick || (tick == other_tick && inputs < other_inputs);
}

/* What an era adds to the one before it. The oldest answers for every snapshot that it builds on. */
static uint64_t era_cost(const Era *era) {
    return era ? sizeof *era + snapshot_size_after(era->snapshot, era->older ? era->older->snapshot : NULL) : 0;
}

/* Frees an era's happenings from this place in its list on. */
static void forget_happenings(lull_world *world, Era *era, Happening **from) {
    while (*from) {
        Happening *happening = *from;
        *from = happening->next;
        world->history->bytes -= happening->size;
        memory_free(&world->allocator, happening);
    }
    era->end = from;
}

static void forget_era(lull_world *world, Era *era) {
    History *history = world->history;
    forget_happenings(world, era, &era->first);
    history->bytes -= era_cost(era) + era_cost(era->newer);
    *(era->older ? &era->older->newer : &history->oldest) = era->newer;
    *(era->newer ? &era->newer->older : &history->newest) = era->older;
    history->bytes += era_cost(era->newer);
    history->count--;
    lull_snapshot_free(era->snapshot);
    memory_free(&world->allocator, era);
}

static void keep_to_limits(lull_world *world) {
    History *history = world->history;
    while (history->count > 1 && (history->count > history->options.count || history->bytes > history->options.bytes))
        forget_era(world, history->oldest);
}

/* If memory has run out, the era before just goes on for longer. */
static bool begin_era(lull_world *world) {
    History *history = world->history;
    history->due = world->state->tick + history->options.every;
    Era *era = memory_zeroed(&world->allocator, sizeof *era);
    if (!era || lull_snapshot_take(world, &era->snapshot) != LULL_OK) {
        memory_free(&world->allocator, era);
        return false;
    }
    era->tick = world->state->tick;
    era->inputs = world->state->inputs;
    era->end = &era->first;
    era->older = history->newest;
    *(era->older ? &era->older->newer : &history->oldest) = era;
    history->newest = era;
    history->count++;
    history->bytes += era_cost(era);
    keep_to_limits(world);
    return true;
}

static void forget_all(lull_world *world) {
    while (world->history->newest) forget_era(world, world->history->newest);
}

int64_t history_ticks_until_due(const lull_world *world) {
    if (!world->history || world->replaying) return INT64_MAX;
    int64_t left = world->history->due - world->state->tick;
    return left > 1 ? left : 1;
}

void history_after_ticks(lull_world *world) {
    if (world->history && !world->replaying && world->state->tick >= world->history->due) begin_era(world);
}

void history_restart(lull_world *world) {
    if (!world->history) return;
    forget_all(world);
    begin_era(world);
}

void history_free(lull_world *world) {
    if (!world->history) return;
    forget_all(world);
    memory_free(&world->allocator, world->history);
    world->history = NULL;
}

static bool keep(lull_world *world, Happening happening) {
    History *history = world->history;
    if (!history || !history->newest || world->replaying) return true;

    happening.tick = world->state->tick;
    happening.inputs = world->state->inputs;
    Happening *copy = happening_copy(&world->allocator, &happening);
    if (!copy) return false;
    *history->newest->end = copy;
    history->newest->end = &copy->next;
    history->bytes += copy->size;
    return true;
}

/* A world that never ticks would pile up inputs past any limit, so they can call for a snapshot too. */
void history_after_change(lull_world *world) {
    const History *history = world->history;
    if (!history || world->replaying || world_heap(world)->exhausted) return;
    keep_to_limits(world);
    if (history->bytes > history->options.bytes) begin_era(world);
}

bool history_keep_input(lull_world *world, const lull_input *input) {
    return keep(world, (Happening){.input = *input});
}

bool history_keep_attachment(lull_world *world, const char *name, const void *bytes, size_t size) {
    return keep(world, (Happening){.attaches = true, .input.name = name, .bytes = bytes, .byte_count = size});
}

lull_status lull_history_start(lull_world *world, const lull_history_options *options) {
    lull_status status = world_check_idle(world);
    if (status) return status;
    lull_history_options chosen = options ? *options : (lull_history_options){0};
    if (RESERVED_IS_USED(chosen)) return world_fail(world, LULL_BAD_ARGUMENT, RESERVED_PROBLEM);
    if (chosen.every < 0) return world_fail(world, LULL_BAD_ARGUMENT, "`every` is negative");
    if (!chosen.every) chosen.every = world->program->rate;
    if (chosen.every > LAST_TICK) chosen.every = LAST_TICK;
    if (!chosen.count) chosen.count = chosen.bytes ? LULL_UNLIMITED : USUAL_SNAPSHOTS;
    if (!chosen.bytes) chosen.bytes = LULL_UNLIMITED;

    History *earlier = world->history, *history = memory_zeroed(&world->allocator, sizeof *history);
    if (!history) return world_fail_for_memory(world);
    history->options = chosen;
    world->history = history;
    bool begun = begin_era(world);
    world->history = begun ? earlier : history;
    history_free(world);
    world->history = begun ? history : earlier;
    return begun ? LULL_OK : world_fail_for_memory(world);
}

lull_status lull_history_stop(lull_world *world) {
    lull_status status = world_check_replaceable(world);
    if (!status) history_free(world);
    return status;
}

static lull_status check_history(lull_world *world) {
    if (!world->history) return world_fail(world, LULL_NOT_FOUND, "the history is off; call lull_history_start");
    if (world->history->oldest) return LULL_OK;
    return world_fail(world, LULL_NOT_FOUND, "the history is empty, since memory ran out for its first snapshot");
}

/* This works on a stopped world too, whose host wants to know where it can go back to. */
lull_status lull_read_history(lull_world *world, lull_history_info *info) {
    lull_status status = world && info ? check_history(world) : lookup_check(world, NULL);
    if (!status && world && info)
        *info = (lull_history_info){.first_tick = world->history->oldest->tick,
                                    .snapshots = world->history->count,
                                    .bytes = world->history->bytes};
    return status;
}

static lull_status run_to(lull_world *world, int64_t tick) {
    return tick > world->state->tick ? lull_tick(world, tick - world->state->tick) : LULL_OK;
}

static lull_status happen_again(lull_world *world, const Happening *happening) {
    lull_status status = run_to(world, happening->tick);
    if (status) return status;
    if (!happening->attaches) return lull_apply(world, &happening->input, NULL);
    return lull_attach(world, happening->input.name, happening->bytes, happening->byte_count);
}

/* From the newest era's snapshot. However far it gets, the history ends where the world does. */
static lull_status catch_up(lull_world *world, int64_t tick, uint32_t inputs) {
    Era *era = world->history->newest;
    lull_status status = LULL_OK;
    Happening **next = &era->first;
    world->replaying = true;
    for (; *next && is_before((*next)->tick, (*next)->inputs, tick, inputs); next = &(*next)->next) {
        status = happen_again(world, *next);
        if (status) break;
    }
    if (!status) status = run_to(world, tick);
    world->replaying = false;
    forget_happenings(world, era, next);
    world->history->due = era->tick + world->history->options.every;
    return status;
}

/* How many inputs a tick had, going by the era in which the search for one of them begins and those after it. */
static uint32_t inputs_of_tick(const Era *era, int64_t tick) {
    uint32_t inputs = era->tick == tick ? era->inputs : 0;
    for (; era && era->tick <= tick; era = era->newer)
        for (const Happening *each = era->first; each && each->tick <= tick; each = each->next)
            if (each->tick == tick) inputs = each->inputs + !each->attaches;
    return inputs;
}

/* Eras can begin at the same count of inputs, with only attachments between them. */
static bool is_start_of_count(const Era *era, int64_t tick, uint32_t inputs) {
    return era->tick == tick && era->inputs == inputs && is_before(era->older->tick, era->older->inputs, tick, inputs);
}

static lull_status roll_back(lull_world *world, int64_t tick, uint32_t inputs, bool exactly) {
    lull_status status = world_check_replaceable(world);
    if (!status) status = check_history(world);
    if (status) return status;
    History *history = world->history;
    if (tick < history->oldest->tick || tick > world->state->tick)
        return world_fail(world, LULL_NOT_FOUND, "the history covers ticks %" PRId64 " to %" PRId64 ", not %" PRId64,
                          history->oldest->tick, world->state->tick, tick);

    Era *era = history->newest;
    while (era->older && !is_before(era->tick, era->inputs, tick, inputs) && !is_start_of_count(era, tick, inputs))
        era = era->older;
    if (exactly && (is_before(tick, inputs, era->tick, era->inputs) || inputs > inputs_of_tick(era, tick)))
        return world_fail(world, LULL_NOT_FOUND, "the history does not cover input %" PRIu32 " of tick %" PRId64,
                          inputs, tick);

    status = snapshot_restore(world, era->snapshot);
    if (status) return status;
    while (history->newest != era) forget_era(world, history->newest);
    status = catch_up(world, tick, inputs);
    if (!world_heap(world)->exhausted) world_tell(world, (lull_event){.kind = LULL_REPLACED});
    return status;
}

lull_status lull_roll_back(lull_world *world, int64_t tick) { return roll_back(world, tick, 0, false); }

lull_status lull_roll_back_to_input(lull_world *world, int64_t tick, uint32_t inputs) {
    return roll_back(world, tick, inputs, true);
}

bool lull_is_replaying(const lull_world *world) { return world && world->replaying; }
