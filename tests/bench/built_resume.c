/* `resume` with the C builder. Each worker counts in a variable of its own, and the host adds up their results. */
#include "bench.h"
#include <inttypes.h>
#include <stdio.h>

enum { WORKERS = 10000, TURNS = 3000 };
enum { COUNT, TURN };

static void count(lull_context *c) { lull_set_int(c, COUNT, lull_get_int(c, COUNT) + 1); }

static void add_result(lull_world *world, const lull_event *event, void *total) {
    (void)world;
    *(int64_t *)total += event->result.as.integer;
}

void run_built_resume(void) {
    lull_builder *builder = lull_builder_new(NULL);
    lull_function *f = lull_begin(builder, "worker");
    lull_returns(f, "int");
    lull_int(f, COUNT, "count", 0);
    lull_for(f, TURN, "i", lull_literal(lull_of_int(0)), lull_literal(lull_of_int(TURNS)));
    lull_do(f, count);
    lull_wait_ticks(f, "turn", 1);
    lull_end(f);
    lull_return_value(f, lull_local(COUNT));

    f = lull_begin(builder, "main");
    lull_for(f, TURN, "i", lull_literal(lull_of_int(0)), lull_literal(lull_of_int(WORKERS)));
    lull_launch(f, lull_named("worker"));
    lull_end(f);

    lull_program *program;
    must(NULL, lull_build(builder, &program));
    lull_world *world = started_world(program, NULL);
    int64_t total = 0;
    must(world, lull_listen(world, LULL_ENDED, add_result, &total));
    must(world, lull_tick(world, TURNS));
    printf("%" PRId64 "\n", total);
    lull_world_free(world);
    lull_program_free(program);
    lull_builder_free(builder);
}
