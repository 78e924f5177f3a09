/* What apt's and dpkg's own files say, for judging an install before it runs. */
#pragma once

#include "env_probe/read/probe.h"

/* Whether apt may keep its lists or dpkg's database somewhere other than the usual folders. */
bool apt_may_be_moved(struct probe *probe);

/* dpkg's record of the installed packages. It is empty if it cannot be read whole. */
struct span dpkg_status(struct probe *probe);
/* Whether the record proves that no installed package has or provides this name. */
bool dpkg_lacks(struct span status, const char *package);
