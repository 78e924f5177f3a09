#include "env_probe/check/rules/arguments.h"

#include <string.h>

#include "env_probe/read/files.h"

/* The word after one of these is a pattern or a script. */
static const char pattern_options[] =
    "--exclude --exclude-dir --glob --include --wildcards -e -g -iname -ipath -iregex -k -name "
    "-path -regex -wholename";

bool next_argument(const struct shell_command *command, struct argument *argument) {
    const struct shell_word *previous = argument->word;
    const struct shell_word *word = argument->word = previous ? previous->next : command->words;
    if (!word)
        return false;
    bool is_operand = word->text[0] != '-';
    bool follows_option = previous && text_among(previous->text, pattern_options);
    argument->is_pattern = follows_option || (argument->awaits_pattern && is_operand);
    if (is_operand && (!follows_option || text_is(previous->text, "-e")))
        argument->awaits_pattern = !argument->is_pattern && program_is(word->text, TAKES_PATTERN);
    return true;
}

bool means_braces(const struct argument *argument) {
    const struct shell_word *word = argument->word;
    bool is_data = strpbrk(word->text, ":=") && strchr("{[", word->text[0]);
    return word->traits & SHELL_BRACES && !argument->is_pattern && !is_data &&
           !strstr(word->text, "@{") && !strstr(word->text, "{{");
}

/* Only the first name with a wildcard is matched: that is enough to prove that nothing does. */
enum glob_result match_glob(const struct step *step, const struct shell_word *word) {
    enum { MAX_PATTERN_BYTES = 128, MAX_ENTRIES = 2048, LOOKUPS_PER_LISTING = 16 };
    struct probe *probe = step->probe;
    const char *text = word->text, *path = NULL;
    if (word->traits & (SHELL_EXPANDS | SHELL_BRACES | SHELL_TILDE) ||
        strlen(text) > MAX_PATTERN_BYTES || strstr(text, "[:") ||
        (word->traits & SHELL_QUOTED && strchr(text, '[')))
        return GLOB_UNKNOWN;
    size_t start = strcspn(text, "*?[(");
    while (start && text[start - 1] != '/')
        start--;
    const char *pattern = arena_copy(&probe->arena, text + start, strcspn(text + start, "/"));
    enum file_place place =
        step_find_file(step, start ? arena_copy(&probe->arena, text, start) : ".", &path);
    if (place == FILE_ABSENT)
        return GLOB_MATCHES_NOTHING;
    bool may_look = place == FILE_INSIDE;
    for (int i = 0; may_look && i < LOOKUPS_PER_LISTING; i++)
        may_look = step_spend_lookup(step);
    struct texts names = {0};
    if (!may_look || file_list(probe->real, path, MAX_ENTRIES, &names) != 0)
        return GLOB_UNKNOWN;
    bool is_exact = true;
    for (size_t i = 0; i < names.count; i++) {
        if (sys_matches(pattern, names.items[i]))
            return GLOB_MATCHES;
        for (const char *letter = names.items[i]; *letter; letter++)
            is_exact &= (unsigned char)*letter < 0x80 || !strpbrk(pattern, "?[");
    }
    return is_exact && !strstr(text, "**") ? GLOB_MATCHES_NOTHING : GLOB_UNKNOWN;
}
