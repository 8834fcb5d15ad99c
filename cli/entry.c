/* From the arguments of main() to an exit status. */
#include "cli/cli.h"

static int proceed(int count, char **arguments, const lull_cli_options *options) {
    Request request = {.host = options ? *options : (lull_cli_options){0}};
    if (!request.host.name) request.host.name = "lull";
    request.world.user = request.host.user;
    if (!cli_parse(&request, arguments ? count : 0, arguments)) return CANNOT_USE;
    int status = request.perform(&request);
    return cli_output_works(&request) ? status : CANNOT_USE;
}

int lull_cli_main(int argc, char **argv, const lull_cli_options *options) {
    return cli_with_utf8(argc, argv, options, proceed);
}
