#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/detect/repository/directory.h"
#include "env_probe/detect/system/msys2.h"

json_t *aspect_cwd(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    const char *path = NULL;
    const char *problem = working_directory(probe, &path);
    if (problem)
        return answer_error(probe, WORKING_DIRECTORY_HINT, "%s", problem);
    return answer_text(probe, msys2_active(probe) ? msys2_path(probe, path) : path);
}
