/* A damaged file yields no fact. Each test starts from a sound one, and spoils one thing. */
#include "test/c/harness.h"

#include <stdio.h>
#include <string.h>

#include "env_probe/parse/cgroup.h"
#include "env_probe/parse/elf.h"
#include "env_probe/parse/git.h"
#include "env_probe/parse/git_config.h"
#include "env_probe/parse/os_release.h"
#include "env_probe/parse/shebang.h"
#include "env_probe/parse/zone_file.h"
#include "test/c/read_memory.h"

struct damage {
    size_t offset;
    unsigned char byte;
};

/* A 64-bit program: its header, one segment, two sections, and then its texts. */
enum { SEGMENT = 64, NAMES = 120, CONSTANTS = 184, TEXTS = 248, ELF_SIZE = TEXTS + 12 };
/* clang-format off */
static const unsigned char sound_elf[ELF_SIZE] = {
    0x7F, 'E', 'L', 'F', 2, 1, [32] = SEGMENT, [40] = NAMES, [54] = 56, [56] = 1, [60] = 2,
    [SEGMENT] = 3, [SEGMENT + 8] = TEXTS, [SEGMENT + 32] = 4,
    [NAMES + 24] = TEXTS,
    [CONSTANTS] = 4, [CONSTANTS + 4] = 1, [CONSTANTS + 24] = 99,
    [TEXTS] = '/', 'l', 'd', 0, '.', 'r', 'o', 'd', 'a', 't', 'a', 0};
/* clang-format on */

static const struct damage elf_headers[] = {{4, 0},  {4, 3},           {5, 0},
                                            {5, 3},  {54, 55},         {56, 65},
                                            {33, 9}, {SEGMENT + 9, 9}, {TEXTS + 3, 'x'}};

START_TEST(an_elf_header) {
    char bytes[ELF_SIZE];
    struct span file = {memcpy(bytes, sound_elf, ELF_SIZE), ELF_SIZE};
    struct elf elf;
    ck_assert(elf_parse(read_memory, &file, &elf));
    ck_assert_str_eq(elf.interpreter, "/ld");
    bytes[elf_headers[_i].offset] = (char)elf_headers[_i].byte;
    ck_assert(!elf_parse(read_memory, &file, &elf));
}
END_TEST

static const struct damage elf_sections[] = {
    {62, 2}, {60, 129}, {41, 9}, {CONSTANTS, 99}, {TEXTS + 5, 'x'}};

START_TEST(an_elf_section) {
    char bytes[ELF_SIZE];
    struct span file = {memcpy(bytes, sound_elf, ELF_SIZE), ELF_SIZE};
    struct elf elf;
    ck_assert(elf_parse(read_memory, &file, &elf));
    ck_assert_uint_eq(elf_constants(read_memory, &file, &elf).start, 99);
    ck_assert_uint_eq(elf_constants(read_memory, &(struct span){bytes, 10}, &elf).start, 0);
    bytes[elf_sections[_i].offset] = (char)elf_sections[_i].byte;
    ck_assert_uint_eq(elf_constants(read_memory, &file, &elf).start, 0);
}
END_TEST

/* Version 1, with one change at time 0 to the only type: an hour east, named CET. */
enum { CHANGE_TYPE = 48, TYPE = 49, ZONE_NAME = 55, ZONE_SIZE = 59 };
/* clang-format off */
static const unsigned char sound_zone[ZONE_SIZE] = {
    'T', 'Z', 'i', 'f', [35] = 1, [39] = 1, [43] = 4,
    [TYPE + 2] = 0x0E, 0x10, [ZONE_NAME] = 'C', 'E', 'T', 0};
/* clang-format on */

static const struct damage zone_parts[] = {
    {0, 'X'},     {4, '2'},      {CHANGE_TYPE, 1},    {TYPE, 0x7F},
    {TYPE, 0x80}, {TYPE + 5, 4}, {ZONE_NAME + 3, 'x'}};

START_TEST(a_zone_file) {
    char bytes[ZONE_SIZE];
    struct span file = {memcpy(bytes, sound_zone, ZONE_SIZE), ZONE_SIZE};
    struct sys_zone zone;
    ck_assert(zone_file_lookup(file, 1, &zone));
    ck_assert_int_eq(zone.offset, 3600);
    ck_assert_str_eq(zone.name, "CET");
    bytes[zone_parts[_i].offset] = (char)zone_parts[_i].byte;
    ck_assert(!zone_file_lookup(file, 1, &zone));
}
END_TEST

/* The offset by a version 2 file with this after its data, or -1. */
static int offset_with_rule(const char *rule) {
    char bytes[512] = "";
    memcpy(bytes, sound_zone, ZONE_SIZE);
    bytes[4] = '2';
    /* In the second block the time of the change takes four more bytes. */
    char *second = memcpy(bytes + ZONE_SIZE, bytes, CHANGE_TYPE);
    memcpy(second + CHANGE_TYPE + 4, sound_zone + CHANGE_TYPE, ZONE_SIZE - CHANGE_TYPE);
    size_t length = (2 * (size_t)ZONE_SIZE) + 4;
    length += (size_t)snprintf(bytes + length, sizeof bytes - length, "%s", rule);
    struct sys_zone zone;
    return zone_file_lookup((struct span){bytes, length}, 1, &zone) ? zone.offset : -1;
}

START_TEST(a_zone_file_s_closing_rule) {
    char too_long[200];
    (void)snprintf(too_long, sizeof too_long, "\nEET-2%150s\n", "");
    ck_assert_int_eq(offset_with_rule("\nEET-2\n"), 7200);
    ck_assert_int_eq(offset_with_rule("\n\n"), 3600);
    ck_assert_int_eq(offset_with_rule("\nEET-2"), -1);
    ck_assert_int_eq(offset_with_rule(too_long), -1);
    /* Leading zeros are valid, so only its length speaks against this one. */
    (void)snprintf(too_long, sizeof too_long, "\nEET-%0150d\n", 2);
    ck_assert_int_eq(offset_with_rule(too_long), -1);
}
END_TEST

/* A line of mountinfo, and the folder in it of the cgroup /ab/c. */
static const char *const mounts[][2] = {
    {"1 1 0:1 /ab /m\\040n rw - cgroup2 none rw", "/m n/c"},
    {"1 1 0:1 / /m\\!00\\400\\0x0\\00x rw - cgroup2 none rw", "/m\\!00\\400\\0x0\\00x/ab/c"},
    {"1 1 0:1 /a /m rw - cgroup2 none rw", NULL},
    {"1 1 0:1 /other /m rw - cgroup2 none rw", NULL},
    {"1 - cgroup2 none", NULL},
};

START_TEST(a_cgroup_mount) {
    struct arena arena = {0};
    struct cgroup_membership member;
    const char *point = NULL, *directory = NULL;
    ck_assert(cgroup_membership("junk\n1:cpu\n0:memory:/x\n0::/ab/c\n", "cpu", &member));
    bool found = cgroup_mount(&arena, span_of(mounts[_i][0]), "cpu", &member, &point, &directory);
    ck_assert_pstr_eq(found ? directory : NULL, mounts[_i][1]);
    arena_free(&arena);
}
END_TEST

START_TEST(the_kernel_s_other_lists) {
    uint64_t number = 0;
    ck_assert(mountinfo_is_read_only("1 1 0:1 /  ro\n1 1 0:1 / /usr ro", "/usr/lib"));
    ck_assert(!mountinfo_is_read_only("1 1 0:1 / / rw\n1 1 0:1 / /us ro", "/usr/lib"));
    ck_assert(!keyed_number("inactive_file\n", "inactive_file", &number));
    ck_assert_uint_eq(cgroup_cpu_count("0-99999999999"), 0);
}
END_TEST

START_TEST(a_branch_name) {
    static const char *const names[] = {"a@{1}", "a~1", "a.lock"};
    char head[400];
    ck_assert(span_is(git_parse_head("ref: refs/heads/a@1").branch, "a@1"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        (void)snprintf(head, sizeof head, "ref: refs/heads/%s", names[i]);
        ck_assert_uint_eq(git_parse_head(head).branch.length, 0);
    }
    (void)snprintf(head, sizeof head, "ref: refs/heads/%0300d", 0);
    ck_assert_uint_eq(git_parse_head(head).branch.length, 0);
}
END_TEST

/* A config, and the value of its first setting. */
static const char *const git_configs[][2] = {
    {"[a]\nk = v", "v"}, {"[a]\nk = v\\", "v"}, {"[a]\nk = v\rw", "v\rw"},
    {"[]\nk = v", NULL}, {"[a \"open", NULL},
};

START_TEST(a_git_config) {
    struct arena arena = {0};
    struct git_config config = git_config_start(&arena, git_configs[_i][0]);
    ck_assert_pstr_eq(git_config_next(&config) ? config.value : NULL, git_configs[_i][1]);
    ck_assert(config.is_malformed == !git_configs[_i][1]);
    arena_free(&arena);
}
END_TEST

/* The NAME is what a shell that sources the line would see. */
static const char *const releases[][2] = {
    {"NAME=#a", "#a"}, {"NAME='a\tb'", "a\tb"}, {"NAME=a\\", "a\\"}, {"NAME", NULL}};

START_TEST(an_os_release) {
    struct arena arena = {0};
    ck_assert_pstr_eq(os_release_parse(&arena, releases[_i][0]).name, releases[_i][1]);
    arena_free(&arena);
}
END_TEST

START_TEST(a_script_s_first_line) {
    struct shebang shebang;
    ck_assert(!shebang_parse((struct span){"#!/a\0b\n", 7}, &shebang));
    ck_assert(shebang_parse(span_of("#!/usr/bin/env -i\r\n"), &shebang));
    ck_assert_uint_eq(shebang.program.length, 0);
    ck_assert(shebang_parse(span_of("#!/usr/bin/env perl -w\r\n"), &shebang));
    ck_assert(span_is(shebang.program, "perl") && !shebang.is_spoiled_by_cr);
}
END_TEST

void add_damaged_file_tests(Suite *suite) {
    TCase *tests = new_case(suite);
    tcase_add_loop_test(tests, an_elf_header, 0, COUNT_OF(elf_headers));
    tcase_add_loop_test(tests, an_elf_section, 0, COUNT_OF(elf_sections));
    tcase_add_loop_test(tests, a_zone_file, 0, COUNT_OF(zone_parts));
    tcase_add_test(tests, a_zone_file_s_closing_rule);
    tcase_add_loop_test(tests, a_cgroup_mount, 0, COUNT_OF(mounts));
    tcase_add_test(tests, the_kernel_s_other_lists);
    tcase_add_test(tests, a_branch_name);
    tcase_add_loop_test(tests, a_git_config, 0, COUNT_OF(git_configs));
    tcase_add_loop_test(tests, an_os_release, 0, COUNT_OF(releases));
    tcase_add_test(tests, a_script_s_first_line);
}
