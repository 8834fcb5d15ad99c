/* Who runs next: settling, the beginning of a tick, and paused groups.
 *
 * Ready routines nearly always come in the order of their ids with priority 0, and those are kept in a plain array.
 * Only the others pay for a heap. */
#include "sim/timers.h"

/* Sleepers wake with cold caches, so their records are fetched well ahead, and then the stacks that those name. */
enum { RECORD_LOOKAHEAD = 12, STACK_LOOKAHEAD = 6, CLOSE_TOGETHER = 4096 };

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

/* Left to itself, gcc finds that this has no effect, and drops it. */
static ALWAYS_INLINED void prefetch_routines(const Heap *heap, const Ticket *next) {
    /* The processor follows a steady walk through memory by itself. */
    if (ticket_ref(next[RECORD_LOOKAHEAD]) - ticket_ref(next[0]) < CLOSE_TOGETHER) return;
    const char *record = heap_at(heap, ticket_ref(next[RECORD_LOOKAHEAD]));
    const Fiber *fiber = heap_at(heap, ticket_ref(next[STACK_LOOKAHEAD]));
    PREFETCH(record);
    PREFETCH(record + sizeof(Routine) - 1);
    PREFETCH((const char *)heap_at(heap, fiber->stack) + fiber->frame * sizeof(Slot));
}

/* Whether a listed routine that is not simply due has its turn now. If not, it is parked or passed over. */
static bool may_run(lull_world *world, Routine *routine, Ticket ticket) {
    Group *group = &world->groups[routine->group];
    flags_clear(routine, IS_LISTED);
    if (routine->phase == PHASE_QUEUED || routine->phase == PHASE_ENDED) return false;
    if (routine->flags & HAS_TIMER && routine->wake <= group->clock) {
        flags_clear(routine, HAS_TIMER);
        routine->phase = PHASE_READY;
    }
    if (!group->paused) return true;
    flags_set(routine, IS_LISTED);
    roster_add(world, &group->parked, ticket);
    return false;
}

/* `wait N ticks` is by far the commonest pause, so its usual case is done here. */
static inline bool try_plain_wait(lull_world *world, const Dial *dial, Routine *routine, Ticket ticket,
                                  const Command *command) {
    unsigned flags = routine->flags;
    if (command->op != OP_WAIT_TICKS || flags & (CANCEL_PENDING | KILL_PENDING) || routine->priority) return false;
    int64_t ticks = command->a ? fiber_slots(world_store(world), &routine->fiber)[command->a].i : command->k.i;
    if ((uint64_t)ticks - 1 >= WHEEL_SIZE - 1 || !timer_try_plain(world_heap(world), dial, routine, ticket, ticks))
        return false;
    routine->flags = (uint16_t)((flags & ~(unsigned)HAS_DEADLINE) | HAS_TIMER);
    routine->phase = PHASE_WAITING;
    return true;
}

/* A million routines could each use a whole budget. Once a settle has run far too long, each gets just enough for
 * ordinary work, so that it is the greedy ones that fault. */
enum { RATION = 1000, STEPS_PER_COPY = 128 };

static NOT_INLINED void start_rationing(lull_world *world) {
    world->settle_steps = INT64_MAX;
    world_store(world)->rationed = world->budget > RATION;
    if (world->budget > RATION) world->budget = RATION;
}

static inline void run_until_pause(lull_world *world, const Dial *dial, Routine *routine, Ticket ticket, Step step) {
    Store *store = world_store(world);
    int64_t given = store->steps;
    while (step == STEP_ON) {
        const Command *command = machine_run(&world->machine, &routine->fiber);
        bool plain = command && try_plain_wait(world, dial, routine, ticket, command);
        fiber_mark_stack(store, &routine->fiber);
        step = plain ? STEP_PAUSED : turn_carry_out(world, ticket_ref(ticket), command);
    }
    if (UNLIKELY((world->settle_steps -= given - store->steps) < 0)) start_rationing(world);
    if (step != STEP_PAUSED) return;
    routine->steps = store->steps > 0 ? (uint32_t)store->steps : 0;
    routine->copies = store->copies > 0 ? (uint32_t)store->copies : 0;
    if (UNLIKELY(routine->fiber.capacity >= SMALLEST_STACK_TRIMMED)) fiber_trim(store, &routine->fiber);
    if (UNLIKELY(world->heard & LULL_PAUSED))
        world_tell(world, (lull_event){.kind = LULL_PAUSED, .routine = ticket_id(ticket)});
}

static inline void begin_turn(lull_world *world, Routine *routine, Ticket ticket, bool fresh) {
    Store *store = world_store(world);
    world->running = ticket_ref(ticket);
    routine->phase = PHASE_RUNNING;
    store->steps = (fresh || routine->steps > world->budget ? world->budget : routine->steps) - 1;
    store->copies = fresh ? world->budget : routine->copies;
}

static NOT_INLINED Step begin_listed_turn(lull_world *world, Routine *routine, Ticket ticket) {
    if (!may_run(world, routine, ticket)) return STEP_ENDED;
    Phase was = routine->phase;
    begin_turn(world, routine, ticket, routine_open_budget(world, routine) || world->limits.budget == LULL_UNLIMITED);
    fiber_mark_stack(world_store(world), &routine->fiber);
    return turn_wake(world, ticket_ref(ticket), was);
}

static inline void give_turn(lull_world *world, Ticket ticket) {
    Routine *routine = heap_at(world_heap(world), ticket_ref(ticket));
    if (routine->fiber.id != ticket_id(ticket)) return;
    const Group *group = &world->groups[routine->group];
    Dial dial = dial_of(world, group);
    /* Only a plain timer puts a ticket on the list without saying so in the routine. */
    bool simply_due = !(routine->flags & IS_LISTED) && !group->paused;
    heap_mark(world_heap(world), ticket_ref(ticket), sizeof(Routine));
    world->machine.clock = dial.clock;
    if (simply_due) {
        flags_clear(routine, HAS_TIMER);
        routine_open_budget(world, routine);
        begin_turn(world, routine, ticket, true);
    }
    run_until_pause(world, &dial, routine, ticket, simply_due ? STEP_ON : begin_listed_turn(world, routine, ticket));
}

static void run_all_ready(lull_world *world) {
    State *state = world->state;
    const Heap *heap = world_heap(world);
    Ref words = 0;
    const Ticket *run = NULL; /* kept between turns, since finding it would delay each */
    while (!heap->exhausted) {
        if (UNLIKELY(words != state->run.words || !run)) run = heap_at(heap, words = state->run.words);
        uint32_t taken = state->taken, left = state->run.count - taken;
        Ticket ticket;
        if (UNLIKELY(state->urgent.count) &&
            (!left || ranks_before(ranking_items(world, &state->urgent)[0], (Ranked){~(int64_t)0, run[taken]}))) {
            ticket = ranking_take(world, &state->urgent).ticket;
        } else if (left) {
            if (left > RECORD_LOOKAHEAD) prefetch_routines(heap, run + taken);
            ticket = run[state->taken++];
        } else {
            return;
        }
        give_turn(world, ticket);
    }
}

void schedule_settle(lull_world *world) {
    State *state = world->state;
    Store *store = world_store(world);
    world_drop_query_result(world);
    world->busy++;
    state->settle++;
    world->settle_steps = (int64_t)world->limits.settle_steps;
    store->all_copies = world->settle_steps / STEPS_PER_COPY;
    run_all_ready(world);
    state->settle++;
    state->taken = state->run.count = state->families.count = 0;
    store->steps = store->copies = store->all_copies = INT64_MAX;
    store->rationed = false;
    world->budget = world_whole_budget(world);
    world->running = 0;
    world->busy--;
    if (store->heap.exhausted) return;
    world_drop_query_result(world);
    if (state->to_reap.count) entities_reap(world);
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
