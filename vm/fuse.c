/* The last step of building: gives commands their faster forms, and works out how much stack a routine should get. */
#include "vm/frames.h"

enum { HINT_ROUNDS = 8, LARGEST_HINT = 64 };

static uint32_t frame_room(const Function *function) {
    return function->frame_size > SMALLEST_PLAIN_FRAME ? function->frame_size : SMALLEST_PLAIN_FRAME;
}

/* Enough for the calls that a function makes, a few deep, so that most stacks never have to move. */
static void set_stack_hints(lull_program *program) {
    Function *functions = program->functions.items;
    for (uint32_t i = 0; i < program->functions.count; i++) functions[i].stack_hint = frame_room(&functions[i]);
    for (uint32_t round = 0; round < HINT_ROUNDS; round++) {
        for (uint32_t i = 0; i < program->code.count; i++) {
            const Command *command = &program->code.items[i];
            if (command->op != OP_CALL) continue;
            Function *caller = &functions[program->origins.items[i].function];
            uint32_t needed = caller->frame_size + functions[command->n].stack_hint;
            if (needed > caller->stack_hint && needed <= LARGEST_HINT) caller->stack_hint = needed;
        }
    }
}

static void fuse_call(const lull_program *program, Command *command) {
    const Function *callee = &program->functions.items[command->n];
    if (callee->owning_count || command->c > PLAIN_ARGUMENTS) return;
    SlotId arguments[PLAIN_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < command->c; i++) arguments[i] = program->operands.items[command->k.bits + i].slot;
    command->op = OP_CALL_PLAIN;
    command->b = arguments[0];
    command->c = arguments[1];
    command->k.bits = (uint64_t)frame_room(callee) << 32 | callee->entry;
}

void program_fuse(lull_program *program) {
    set_stack_hints(program);
    for (uint32_t i = 1; i < program->code.count; i++) {
        Command *command = &program->code.items[i];
        const Function *function = &program->functions.items[program->origins.items[i].function];
        if (command->op == OP_CALL || command->op == OP_CALL_VALUE) command->jump = (int32_t)function->frame_size;
        if (command->op == OP_CALL) fuse_call(program, command);
        if (command->op == OP_RETURN && !function->owning_count && !type_is_counted(program, function->result))
            command->op = OP_RETURN_PLAIN;
    }
}
