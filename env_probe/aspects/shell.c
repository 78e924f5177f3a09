#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/detect/system/msys2.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

enum { MAX_NOTES = 3 };

static void add_login_shell(struct probe *probe, json_t *answer) {
    const char *login = variable_get(probe, "SHELL");
    if (probe->platform != SYS_WINDOWS) {
        login = login ? login : "/bin/sh";
        put_text(probe, answer, "default", path_base(login));
        put_text(probe, answer, "path", login);
    } else if (msys2_active(probe)) {
        const char *msystem = variable_get(probe, "MSYSTEM");
        put_text(probe, answer, "default", login && *login ? path_base(login) : "bash");
        put(probe, answer, "msys2", json_true());
        put_text(probe, answer, "msystem", msystem ? msystem : "MSYS");
    } else {
        put_text(probe, answer, "default", "cmd");
    }
}

json_t *aspect_shell(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    texts_add(&probe->arena, &probe->notes, host_command_note(probe));
    struct command_shell shell = command_shell_find(probe);
    json_t *answer = json_object();
    add_login_shell(probe, answer);
    put_text_or_null(probe, answer, "current", shell.name);
    put_text(probe, answer, "path_separator", shell.has_windows_paths ? ";" : ":");
    put_text(probe, answer, "dir_separator", shell.has_windows_paths ? "\\" : "/");
    if (probe->platform == SYS_WINDOWS) {
        put(probe, answer, "powershell_available",
            json_boolean(search_path_first(probe, "powershell")));
        put(probe, answer, "pwsh_available", json_boolean(search_path_first(probe, "pwsh")));
    }
    put_text(probe, answer, "source", shell.source);
    put_text(probe, answer, "syntax", shell.dialect ? shell.dialect->syntax : NULL);
    put_if_any(probe, answer, "unsupported", answer_texts(probe, &shell.unsupported));
    for (size_t i = 0; i < shell.traps.count; i++)
        texts_add(&probe->arena, &probe->notes, shell.traps.items[i]);
    if (probe->notes.count > MAX_NOTES)
        probe->notes.count = MAX_NOTES;
    return answer;
}
