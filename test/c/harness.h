/* What the Check suites share. Each test gets a fresh `instance` and an empty `scratch` folder. */
#pragma once

#include <check.h>
#include <jansson.h>
#include <stdbool.h>

#include "abi/jaato_plugin.h"
#include "env_probe/base/text.h"

extern const jaato_plugin *plugin;
extern jaato_instance *instance;
extern char scratch[];

TCase *new_case(Suite *suite);
void add_abi_tests(Suite *suite);
void add_shim_tests(Suite *suite);
void add_parser_tests(Suite *suite);
void add_damaged_file_tests(Suite *suite);
void add_python_code_tests(Suite *suite);
void add_zone_tests(Suite *suite);
void add_fault_tests(Suite *suite);
void add_host_tests(Suite *suite);
void add_command_tests(Suite *suite);

/* The answer's text, valid until this thread asks again. */
const char *ask_with(jaato_instance *asked, const jaato_call *call, const char *arguments,
                     int32_t *status);
const char *ask(const jaato_call *call, const char *arguments);
/* The same for the hint after a command that exited with 0. `status` may be NULL. */
const char *hint_after(jaato_instance *asked, const jaato_call *call, const char *command,
                       const char *output, int32_t *status);
void recreate(const char *config, const jaato_aspect *aspect);
#define assert_has(text, part) assert_has_at(text, part, __FILE__, __LINE__)
void assert_has_at(const char *text, const char *part, const char *file, int line);

/* Under `scratch`. */
void write_file(const char *path, const char *text);
void write_link(const char *path, const char *target);
/* A container with a bit of everything, in `scratch`; its workspace is /work. */
void write_system(void);
extern const char *const system_environment[];

/* On that system, each part has a problem of another kind. */
#define FAULTY_LINE "echo -e a | moved; python3 job.py | sed -i '' p a; python3 -m pip install a"

/* One request for each aspect and for each way to fail. */
extern const char *const every_request[];
extern const size_t request_count;
