/* Who is to run: the list of ready routines, the beginning of a tick, and paused groups.
 *
 * Ready routines nearly always come in the order of their ids with priority 0, and those are kept in a plain array.
 * Only the others pay for a heap. */
#include "sim/timers.h"

static void enlist(lull_world *world, Ticket ticket, int64_t priority) {
    State *state = world->state;
    if (state->taken == state->run.count) state->taken = state->run.count = 0;
    bool in_order = !state->run.count || vector_words(world, &state->run)[state->run.count - 1] < ticket;
    if (!priority && (in_order || state->gathering))
        vector_add(world, &state->run, ticket);
    else
        ranking_add(world, &state->urgent, (Ranked){~priority, ticket});
}

void schedule_list(lull_world *world, Ref routine) {
    Routine *listed = routine_edit(world, routine);
    if (listed->flags & IS_LISTED) return;
    flags_set(listed, IS_LISTED);
    enlist(world, routine_ticket(world, routine), listed->priority);
}

void schedule_ready(lull_world *world, Ref routine) {
    routine_edit(world, routine)->phase = PHASE_READY;
    schedule_list(world, routine);
}

static bool would_run(lull_world *world, Ticket ticket) {
    const Routine *routine = routine_at(world, ticket_ref(ticket));
    return ticket_is_good(world_heap(world), ticket) && !world->groups[routine->group].paused &&
           (routine->phase == PHASE_READY || routine->phase == PHASE_WAITING);
}

bool schedule_is_settled(lull_world *world) {
    const State *state = world->state;
    for (uint32_t i = state->taken; i < state->run.count; i++)
        if (would_run(world, vector_words(world, &state->run)[i])) return false;
    for (uint32_t i = 0; i < ranking_count(&state->urgent); i++)
        if (would_run(world, ranking_items(world, &state->urgent)[i].ticket)) return false;
    return !state->to_reap.count;
}

static bool is_poller(lull_world *world, Ticket ticket) {
    const Routine *routine = routine_at(world, ticket_ref(ticket));
    return ticket_is_good(world_heap(world), ticket) && routine->flags & HAS_CONDITIONS;
}

int64_t schedule_next_due(lull_world *world) {
    if (!schedule_is_settled(world)) return 1;
    int64_t soonest = 0;
    for (uint32_t g = 0; g < world->program->groups.count && soonest != 1; g++) {
        Group *group = &world->groups[g];
        if (group->paused) continue;
        for (uint32_t i = 0; i < group->pollers.count; i++)
            if (is_poller(world, vector_words(world, &group->pollers)[i])) return 1;
        int64_t due = timers_next_due(world, group);
        if (due && (!soonest || due < soonest)) soonest = due;
    }
    return soonest;
}

/* Those whose conditions still fail put themselves back, and so the list stays in order. */
static void list_pollers(lull_world *world, Group *group) {
    for (uint32_t i = 0; i < group->pollers.count; i++) {
        Ticket ticket = vector_words(world, &group->pollers)[i];
        if (ticket_is_good(world_heap(world), ticket)) flags_clear(routine_edit(world, ticket_ref(ticket)), IS_POLLED);
        if (is_poller(world, ticket)) schedule_list(world, ticket_ref(ticket));
    }
    group->pollers.count = 0;
}

void schedule_tick(lull_world *world, int64_t ticks) {
    State *state = world->state;
    state->tick += ticks;
    state->inputs = 0;
    state->gathering = true;
    for (uint32_t g = 0; g < world->program->groups.count; g++) {
        Group *group = &world->groups[g];
        if (group->paused) continue;
        group->clock += ticks;
        timers_fire(world, group);
        list_pollers(world, group);
    }
    state->gathering = false;
    vector_sort(world, &state->run);
    schedule_settle(world);
}

void group_set_paused(lull_world *world, uint32_t group, bool paused) {
    Group *changed = &world->groups[group];
    if (changed->paused == paused) return;
    changed->paused = paused;
    if (paused) return;
    uint64_t looked_at = (uint64_t)changed->parked.count + changed->pollers.count;
    if (!store_spend_on_copy(world_store(world), looked_at * ITEMS_PER_ENTRY)) world_store(world)->steps = -1;
    for (uint32_t i = 0; i < changed->parked.count; i++) {
        Ticket ticket = vector_words(world, &changed->parked)[i];
        if (ticket_is_good(world_heap(world), ticket))
            enlist(world, ticket, routine_at(world, ticket_ref(ticket))->priority);
    }
    changed->parked.count = 0;
    for (uint32_t i = 0; i < changed->pollers.count; i++) {
        Ticket ticket = vector_words(world, &changed->pollers)[i];
        if (is_poller(world, ticket) && ties_at(world, ticket_ref(ticket))->tested != world->state->tick)
            schedule_list(world, ticket_ref(ticket));
    }
}
