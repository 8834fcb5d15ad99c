/* One routine's turn: how it goes on from its pause point, and the commands at which it may pause again. */
#include "sim/timers.h"
#include <math.h>

enum { FRAMES_PER_STEP = 32 };

static Slot *slots_of(lull_world *world, const Routine *routine) {
    return fiber_slots(world_store(world), &routine->fiber);
}

static bool fault_too_long(lull_world *world) {
    return store_fault(world_store(world), "the wait is too long for the clock");
}

bool deadline_in_ticks(lull_world *world, const Routine *routine, int64_t ticks, int64_t *deadline) {
    int64_t clock = world->groups[routine->group].clock;
    if (ticks > LAST_TICK - clock) return fault_too_long(world);
    *deadline = (clock + (ticks > 0 ? ticks : 0)) * TICK_PARTS;
    return true;
}

bool deadline_in_seconds(lull_world *world, const Routine *routine, double seconds, int64_t *deadline) {
    if (isnan(seconds)) return store_fault(world_store(world), "the length of the wait is nan");
    int64_t base = routine->flags & HAS_DEADLINE ? routine->wake * TICK_PARTS - routine->lead
                                                 : world->groups[routine->group].clock * TICK_PARTS;
    double parts = seconds > 0 ? seconds * world->program->rate * TICK_PARTS : 0;
    if (parts >= 0x1p63 || (int64_t)parts > LAST_TICK * TICK_PARTS - base) return fault_too_long(world);
    *deadline = base + (int64_t)parts;
    return true;
}

static void note_deadline(Routine *routine, int64_t deadline) {
    routine->wake = (deadline + TICK_PARTS - 1) / TICK_PARTS;
    routine->lead = (uint32_t)(routine->wake * TICK_PARTS - deadline);
}

bool deadline_is_reached(lull_world *world, Routine *routine, int64_t deadline, bool in_seconds) {
    if (deadline > world->groups[routine->group].clock * TICK_PARTS) return false;
    if (in_seconds) {
        note_deadline(routine, deadline);
        flags_set(routine, HAS_DEADLINE);
    }
    return true;
}

void deadline_await(lull_world *world, Ref routine, int64_t deadline, bool in_seconds) {
    Routine *sleeper = routine_edit(world, routine);
    note_deadline(sleeper, deadline);
    if (in_seconds) flags_set(sleeper, HAS_DEADLINE);
    wait_for_tick(world, routine, sleeper->wake);
}

/* For a routine with a cancel pending, which pays for the look through its frames. */
static bool holds_cancel_back(lull_world *world, Ref routine) {
    world_store(world)->steps -= routine_at(world, routine)->fiber.depth / FRAMES_PER_STEP;
    return routine_is_protected(world, routine);
}

Step turn_meet_requests(lull_world *world, Ref routine) {
    Routine *running = routine_edit(world, routine);
    flags_clear(running, HAS_DEADLINE);
    if (running->flags & KILL_PENDING) return routine_stop(world, routine);
    if (running->flags & CANCEL_PENDING && !holds_cancel_back(world, routine))
        return routine_deliver_cancel(world, routine);
    return STEP_PAUSED;
}

static Step wait_for_timer(lull_world *world, Ref routine, const Command *command) {
    Routine *running = routine_edit(world, routine);
    Slot length = command->a ? slots_of(world, running)[command->a] : command->k;
    bool in_seconds = command->op == OP_WAIT_SECONDS;
    int64_t deadline = 0;
    if (in_seconds ? !deadline_in_seconds(world, running, length.f, &deadline)
                   : !deadline_in_ticks(world, running, length.i, &deadline))
        return STEP_FAULT;
    if (deadline_is_reached(world, running, deadline, in_seconds)) return STEP_ON;
    Step step = turn_meet_requests(world, routine);
    if (step == STEP_PAUSED) deadline_await(world, routine, deadline, in_seconds);
    return step;
}

static Step claim(lull_world *world, Ref routine, Ticket entity) {
    if (!entity_is_alive(world, entity)) {
        store_fault(world_store(world), "cannot claim %s", entity ? "an entity that was destroyed" : "none");
        return STEP_FAULT;
    }
    if (claim_try(world, entity, routine)) return STEP_ON;
    Step step = turn_meet_requests(world, routine);
    if (step == STEP_PAUSED) wait_for_claim(world, routine, entity);
    return step;
}

static Step carry_out(lull_world *world, Ref routine, const Command *command) {
    const Routine *running = routine_at(world, routine);
    Slot *frame = slots_of(world, running);
    Step step;
    switch (command->op) {
    case OP_RETURN:
    case OP_RETURN_PLAIN: return routine_finish(world, routine, frame[command->a]);
    case OP_WAIT_TICKS:
    case OP_WAIT_SECONDS: return wait_for_timer(world, routine, command);
    case OP_WAIT_UNTIL:
        step = turn_meet_requests(world, routine);
        if (step == STEP_PAUSED) wait_for_conditions(world, routine, true);
        return step;
    case OP_ASK:
        step = turn_meet_requests(world, routine);
        if (step == STEP_PAUSED) wait_for_answer(world, routine);
        return step;
    case OP_CLAIM: return claim(world, routine, frame[command->a].bits);
    case OP_SELECT:
    case OP_TRY_CASE:
    case OP_TAKE_CASE:
    case OP_WAIT_CASES: return select_carry_out(world, routine, command);
    case OP_SHIELD:
        if ((running->flags & (CANCEL_PENDING | KILL_PENDING)) != CANCEL_PENDING) return STEP_ON;
        return holds_cancel_back(world, routine) ? STEP_ON : routine_deliver_cancel(world, routine);
    case OP_UNWIND: return routine_unwind(world, routine);
    default: return service_carry_out(world, routine, frame, command) ? STEP_ON : STEP_FAULT;
    }
}

static Step conclude(lull_world *world, Ref routine, Step step) {
    if (step == STEP_FAULT && !world_heap(world)->exhausted) step = routine_fault(world, routine);
    return world_heap(world)->exhausted ? STEP_ENDED : step;
}

Step turn_carry_out(lull_world *world, Ref routine, const Command *command) {
    return conclude(world, routine, command ? carry_out(world, routine, command) : STEP_FAULT);
}

static void take_answer(lull_world *world, const Routine *routine, TypeId type, Slot answer) {
    SlotId result = world->machine.code[routine->fiber.next - 1].a;
    if (!result) return;
    value_drop(world_store(world), type, slots_of(world, routine)[result]);
    slots_of(world, routine)[result] = answer;
}

static Step go_on(lull_world *world, Ref routine) {
    Routine *running = routine_edit(world, routine);
    Woken woken = ties_at(world, routine)->woken;
    if (woken == WOKEN_PLAINLY) return STEP_ON;
    const Point *point = routine_point(world, running);
    if (woken == WOKEN_TO_FAULT) {
        store_fault(world_store(world), "the entity %s was destroyed, inside a shield or a deferred block",
                    point->kind == POINT_CLAIM ? "that this waited to claim" : "whose signal this awaited");
        return STEP_FAULT;
    }
    Ties *ties = ties_edit(world, routine);
    if (woken == WOKEN_BY_CASE)
        select_take(world, running, &point->cases[ties->choice], ties->received_type, ties->received);
    if (woken == WOKEN_BY_ANSWER) take_answer(world, running, ties->received_type, ties->received);
    ties->woken = WOKEN_PLAINLY;
    ties->received_type = TYPE_VOID;
    return STEP_ON;
}

static Step wake(lull_world *world, Ref routine, Phase was) {
    Routine *running = routine_edit(world, routine);
    if (running->flags & CANCEL_DUE) return routine_deliver_cancel(world, routine);
    if (!(running->flags & IS_STARTED)) {
        flags_set(running, IS_STARTED);
        if (ties_at(world, routine)->deed) queue_note_start(world, routine);
        return STEP_ON;
    }
    if (!store_within_budget(world_store(world))) return STEP_FAULT;
    if (was == PHASE_READY) return go_on(world, routine);

    /* It only tests its conditions. A select keeps its other cases, and HAS_CONDITIONS tells it so. */
    const Point *point = routine_point(world, running);
    if (point->kind == POINT_UNTIL) flags_clear(running, HAS_CONDITIONS);
    running->fiber.next = point->retest;
    return STEP_ON;
}

Step turn_wake(lull_world *world, Ref routine, Phase was) {
    return conclude(world, routine, wake(world, routine, was));
}
