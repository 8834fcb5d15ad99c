/* The world that this folder's tests save. */
#include "saves/crowd.h"

lull_program *crowd_program(void) {
    return program_of_script("const GREETINGS = [\"hello\", \"good day\"]\n"
                             "entity Sim { said: list<string>, mood: float }\n"
                             "fn chat(sim: Sim) {\n"
                             "  loop {\n"
                             "    sim.said = GREETINGS\n"
                             "    sim.said.add(\"at {tick()}\")\n"
                             "    sim.mood = random()\n"
                             "    wait 1 + random(5) ticks\n"
                             "  }\n"
                             "}\n"
                             "fn main() { for i in 0..300 { spawn chat(new Sim()) } }\n");
}

TestWorld *crowd_in_scratch_folder(void) {
    enter_scratch_folder();
    lull_program *program = crowd_program();
    TestWorld *test = test_world_new(program, NULL);
    lull_program_free(program);
    ASSERT_OK(test->world, lull_start(test->world));
    return test;
}
