/* Corners that are awkward to reach through a file tree. test/python covers the rest. */
#include "test/c/harness.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "env_probe/parse/cgroup.h"
#include "env_probe/parse/python_imports.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/parse/shell.h"
#include "env_probe/read/path.h"

START_TEST(cgroup_numbers) {
    static const char *const no_limit[] = {
        "max", "-1", "", "9223372036854771712", "18446744073709551615", "99999999999999999999999",
        "12k"};
    uint64_t number = 0;
    for (size_t i = 0; i < COUNT_OF(no_limit); i++)
        ck_assert_msg(!cgroup_number(no_limit[i], 0, &number), "%s is a limit", no_limit[i]);
    ck_assert(cgroup_number(" max\t250\r\n", 1, &number) && number == 250);
    ck_assert(keyed_number("inactive_file_x 1\ninactive_file 2\n", "inactive_file", &number));
    ck_assert_uint_eq(number, 2);
    ck_assert_uint_eq(cgroup_cpu_count("0-3,8,10-11\n"), 7);
    ck_assert_uint_eq(cgroup_cpu_count("3-1") + cgroup_cpu_count("1,") + cgroup_cpu_count(""), 0);
}
END_TEST

START_TEST(lines_that_no_argument_can_carry) {
    static char huge[SHELL_MAX_BYTES + 1];
    struct arena arena = {0};
    memset(huge, 'x', sizeof huge);
    const struct span too_long = {huge, sizeof huge}, with_nul = {"a\0b", 3};
    ck_assert_int_eq(shell_parse(&arena, too_long, 0).status, SHELL_TOO_LONG);
    ck_assert_int_eq(shell_split(&arena, too_long).status, SHELL_TOO_LONG);
    ck_assert_int_eq(shell_split(&arena, with_nul).status, SHELL_NOT_FOLLOWED);
    arena_free(&arena);
}
END_TEST

START_TEST(imports_end_at_an_open_string) {
    static const char *const scripts[] = {"import a\ns = 'x\nimport b\n'",
                                          "import a\n\"\"\"\nimport b"};
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        ck_assert_uint_eq(python_imports_in(&arena, span_of(scripts[i])).always.count, 1);
    arena_free(&arena);
}
END_TEST

START_TEST(links_cannot_leave_a_sysroot) {
    char resolved[SYS_PATH_SIZE];
    write_file("/etc/passwd", "");
    write_link("/a/up", "../../../../../etc/./passwd");
    write_link("/a/absolute", "//etc/");
    write_link("/a/loop", "loop");
    ck_assert_int_eq(path_resolve(scratch, "/a/up", resolved), 0);
    ck_assert_str_eq(resolved, "/etc/passwd");
    ck_assert_int_eq(path_resolve(scratch, "/a/absolute/../a/absolute/passwd", resolved), 0);
    ck_assert_str_eq(resolved, "/etc/passwd");
    ck_assert_int_eq(path_resolve(scratch, "/a/loop", resolved), ELOOP);
    ck_assert_int_eq(path_resolve(scratch, "/bin/sh", resolved), ENOENT);
}
END_TEST

START_TEST(long_paths_are_refused) {
    static char path[SYS_PATH_SIZE + 1];
    char result[SYS_PATH_SIZE];
    memset(path, '/', SYS_PATH_SIZE);
    ck_assert_int_eq(path_resolve("", path, result), ENAMETOOLONG);
    ck_assert_int_eq(path_join(result, "/a", path + 3), ENAMETOOLONG);
    ck_assert_int_eq(path_join(result, "/a", path + 4), 0);
}
END_TEST

START_TEST(repair_of_utf8_agrees_with_jansson) {
    uint32_t seed = 1;
    static const unsigned char edges[] = {'a',  0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0,
                                          0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5};
    for (int round = 0; round < 20000; round++) {
        char text[5] = "";
        for (int i = 0; i <= round % 4; i++) {
            seed = seed * 1664525 + 1013904223;
            text[i] = (char)edges[(seed >> 16) % sizeof edges];
        }
        struct arena arena = {0};
        const char *repaired = text_as_utf8(&arena, text);
        json_t *before = json_string(text);
        json_t *after = json_string(repaired);
        if (!after || (before != NULL) != (repaired == text))
            ck_abort_msg("round %d", round);
        json_decref(before);
        json_decref(after);
        arena_free(&arena);
    }
}
END_TEST

START_TEST(version_ranges) {
    static const struct {
        const char *version, *range;
        enum version_fit fit;
    } cases[] = {
        {"3.12.1", "~=3.11", VERSION_FITS},   {"4.0.0", "~> 3.1", VERSION_TOO_NEW},
        {"0.3.0", "^0.2.1", VERSION_TOO_NEW}, {"3.8.5", ">3.8", VERSION_UNDECIDED},
        {"3.8.0", ">3.8.0", VERSION_TOO_OLD}, {"3.9.1", "<=3.8", VERSION_TOO_NEW},
        {"3.9.1", "!=3.8.0", VERSION_FITS},   {"20.1.0", "lts", VERSION_UNDECIDED},
        {"17.0.0", "16 - 18", VERSION_FITS},  {"19.0.0", "16 - 18", VERSION_TOO_NEW},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ck_assert_msg(version_fit(cases[i].version, cases[i].range) == cases[i].fit, "%s in %s",
                      cases[i].version, cases[i].range);
}
END_TEST

void add_parser_tests(Suite *suite) {
    TCase *tests = new_case(suite);
    tcase_add_test(tests, cgroup_numbers);
    tcase_add_test(tests, version_ranges);
    tcase_add_test(tests, lines_that_no_argument_can_carry);
    tcase_add_test(tests, imports_end_at_an_open_string);
    tcase_add_test(tests, links_cannot_leave_a_sysroot);
    tcase_add_test(tests, long_paths_are_refused);
    tcase_add_test(tests, repair_of_utf8_agrees_with_jansson);
}
