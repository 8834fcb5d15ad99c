/* The two smallest hosts in C print what their comments promise. */
#include "support/support.h"

START_TEST(the_counter_rolls_back_and_resumes_in_the_middle_of_a_wait) {
    ShellResult counter = run_shell("\"$BUILD/examples/counter\"");
    ASSERT_SAME_TEXT(counter.out, "counted      tick   45,  1 seconds\n"
                                  "ding\n"
                                  "counted on   tick 1800, 60 seconds\n"
                                  "rolled back  tick   45,  1 seconds\n"
                                  "loaded       tick   45,  1 seconds\n"
                                  "resumed      tick   60,  2 seconds\n");
}

START_TEST(the_walkers_keep_their_steps_across_a_save) {
    ShellResult walk = run_shell("\"$BUILD/examples/walk\"");
    ASSERT_SAME_TEXT(walk.out, "saved at tick 5, with both on their way\n"
                               "tick 7: Bob stops after 6 steps\n"
                               "tick 8: Ann arrives at 8 after 8 steps\n");
}

Suite *suite(void) {
    return SUITE_OF("hosts in C", the_counter_rolls_back_and_resumes_in_the_middle_of_a_wait,
                    the_walkers_keep_their_steps_across_a_save);
}
