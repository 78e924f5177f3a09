/* Prints the rows of the product's tables, as they were compiled, for the tests that run each row.
 */
#include <stdio.h>

/* NOLINTBEGIN(bugprone-suspicious-include): the tables are private to these files. */
#include "env_probe/check/rules/option_table.c"
#include "env_probe/check/rules/syntax.c"
#include "env_probe/check/rules/syntax_builtins.c"
#include "env_probe/check/rules/syntax_zsh.c"
#include "env_probe/detect/install/install_packages.c"
#include "env_probe/detect/install/install_versions.c"
#include "env_probe/line/programs.c"
/* NOLINTEND(bugprone-suspicious-include) */

extern const char *const hint_rule_names[]; /* The names in its header clash with those above. */

static void print_syntax(const struct syntax_row *table, size_t count) {
    for (size_t i = 0; i < count; i++)
        printf("syntax\t%s\n", table[i].word);
}

static void print_options(void) {
    static const char *const flavors[] = {"gnu",    "busybox", "some_busybox",
                                          "toybox", "mawk",    "bsd"};
    for (const struct option_rule *row = option_rules; row < option_rules + option_rule_count;
         row++) {
        printf("option\t%s\t%s\t", row->program, row->option);
        for (unsigned bit = 0; bit < COUNT_OF(flavors); bit++)
            if (row->fails_on & 1U << bit)
                printf("%s ", flavors[bit]);
        printf("\n");
    }
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(constructs); i++)
        print_syntax(&constructs[i].syntax, 1);
    print_syntax(word_rows, COUNT_OF(word_rows));
    print_syntax(variables, COUNT_OF(variables));
    print_syntax(options, COUNT_OF(options));
    print_syntax(usages, COUNT_OF(usages));
    print_syntax(zsh_rows, COUNT_OF(zsh_rows));
    for (size_t i = 0; i < COUNT_OF(absent_builtins); i++)
        printf("builtins\t%s\n", absent_builtins[i].names);
    print_options();
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        printf("known_programs\t%s\n", rows[i].names);
    for (const char *const *name = hint_rule_names; *name; name++)
        printf("hint_rule\t%s\n", *name);
    for (size_t i = 0; i < COUNT_OF(packages); i++)
        if (packages[i].names[PACKAGES_DEBIAN])
            printf("programs\t%s\t%s\n", packages[i].files, packages[i].names[PACKAGES_DEBIAN]);
    for (size_t i = 0; i < COUNT_OF(shipped); i++)
        for (size_t column = 0; column < RELEASES; column++)
            printf("shipped\t%s %s\t%s\t%s\n", releases[column].id, releases[column].version_id,
                   shipped[i].programs, shipped[i].versions[column]);
    return 0;
}
