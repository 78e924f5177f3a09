/* The proxies and TLS settings in the variables. Nothing here touches the network. */
#pragma once

#include "env_probe/read/probe.h"

enum { CA_VARIABLES = 4 };

/* A text is NULL when its variable is unset or empty. Credentials are already masked. */
struct network {
    const char *http_proxy, *https_proxy, *all_proxy;
    const char *no_proxy, *jaato_no_proxy;
    bool uses_kerberos, has_proxy_user, verifies_tls;
    struct {
        const char *variable, *path;
    } certificates[CA_VARIABLES];
};

/* Notes where programs would disagree about the proxy. */
struct network network_find(struct probe *probe);
