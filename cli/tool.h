/* The whole tool, from its arguments to its exit status. Tests and fuzzers call it many times in
 * one process. */
#ifndef CLI_TOOL_H
#define CLI_TOOL_H

int cli_main(int argc, char **argv);

#endif
