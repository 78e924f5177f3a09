/* The rules, as check.c calls them. Each is in a file of its own. */
#pragma once

#include "env_probe/check/rule.h"
#include "env_probe/line/python_run.h"

/* For each simple command, and each command that a wrapper starts. */
void judge_builtins(const struct step *step);
void judge_program(const struct step *step);
void judge_modules(const struct step *step);
void judge_options(const struct step *step);
void judge_installs(const struct step *step);
void judge_refused_script(const struct step *step);

/* `arguments` are those that pip gets. */
void judge_pip(const struct step *step, const struct python *python,
               const struct shell_word *arguments);

/* Syntax that stops the shell while it parses a script, and syntax that fails when it runs. */
void judge_script_syntax(const struct step *step, const struct shell_script *script);
void judge_command_syntax(const struct step *step);

/* For a whole line. Returns whether it needs the shell that it will not get. */
bool judge_no_shell(const struct step *step, struct span line);
/* For a whole line, in a shell whose language we do not parse. */
void judge_foreign_syntax(const struct step *step, struct span line);
