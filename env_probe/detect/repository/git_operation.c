#include "env_probe/detect/repository/git_operation.h"

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/*
 * Operators' rules match a line from its start, so no advice has GIT_EDITOR=true before it. Without
 * that, the lines also need no shell.
 */
#define GO_ON(line) "after git add, `" line "` goes on without opening GIT_EDITOR"

/* The files that `git status` goes by (wt-status.c). A rebase merges and picks, so it is first. */
static const struct marker {
    const char *file;
    const char *first_word; /* What the file must start with, or NULL if any file will do. */
    const char *name;
    const char *advice; /* NULL if it depends on the variables. */
} markers[] = {
    {"rebase-apply/applying", NULL, "am", GO_ON("git am --continue")},
    {"rebase-apply", NULL, "rebase", GO_ON("git rebase --continue")},
    {"rebase-merge", NULL, "rebase", NULL},
    {"MERGE_HEAD", NULL, "merge", GO_ON("git commit --no-edit --cleanup=strip")},
    {"CHERRY_PICK_HEAD", NULL, "cherry-pick", GO_ON("git cherry-pick --continue --no-edit")},
    {"REVERT_HEAD", NULL, "revert", GO_ON("git revert --continue --no-edit")},
    /* Only this is left of a series once its conflict is committed. */
    {"sequencer/todo", "pick ", "cherry-pick", GO_ON("git cherry-pick --continue --no-edit")},
    {"sequencer/todo", "revert ", "revert", GO_ON("git revert --continue --no-edit")},
    {"BISECT_LOG", NULL, "bisect", "`git bisect reset` ends it"},
};

/* rebase has no --no-edit, and GIT_EDITOR outranks core.editor. */
static const char *advice_for_rebase(struct probe *probe) {
    const char *editor = variable_get(probe, "GIT_EDITOR");
    if (!editor)
        return GO_ON("git -c core.editor=true rebase --continue");
    return text_among(editor, "true : /bin/true /usr/bin/true")
               ? "GIT_EDITOR needs no input, so after git add, `git rebase --continue` goes on"
               : "going on opens GIT_EDITOR, which may wait for input";
}

/* Goes name by name and follows no link, as one could tell of a file elsewhere. */
static int look_for(struct probe *probe, const char *folder, const struct marker *marker,
                    bool *is_there) {
    struct sys_file file = {0};
    struct span name;
    struct span start = span_of("");
    int error = 0;
    *is_there = false;
    for (struct span rest = span_of(marker->file); !error && span_next(&rest, '/', &name);) {
        folder = path_in(probe, folder, span_copy(&probe->arena, name));
        error = file_stat_link(probe->real, folder, &file);
        if (!error && file.kind == SYS_LINK)
            return 0;
    }
    if (!error && marker->first_word)
        error = file_start(probe->real, folder, 16, &start);
    *is_there = !error && (!marker->first_word || span_starts(start, marker->first_word));
    return file_is_absent(error) ? 0 : error;
}

struct git_operation git_operation_find(struct probe *probe, const struct repository *repository) {
    for (size_t i = 0; repository->git_directory && i < COUNT_OF(markers); i++) {
        const struct marker *marker = &markers[i];
        bool is_there = false;
        if (look_for(probe, repository->git_directory, marker, &is_there) != 0)
            break;
        if (is_there)
            return (struct git_operation){
                marker->name,
                arena_format(&probe->arena, "git %s is in progress: %s", marker->name,
                             marker->advice ? marker->advice : advice_for_rebase(probe))};
    }
    return (struct git_operation){0};
}
