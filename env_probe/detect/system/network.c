#include "env_probe/detect/system/network.h"

#include <string.h>

#include "env_probe/parse/proxy.h"
#include "env_probe/read/variables.h"

/* OpenSSL reads the first two, Python's requests the last two, and curl all but the third. */
static const char *const ca_variables[CA_VARIABLES] = {"SSL_CERT_FILE", "SSL_CERT_DIR",
                                                       "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"};

/* The upper-case spelling wins, as in jaato. */
static const char *either_case(struct probe *probe, const char *upper, const char *lower) {
    const char *upper_value = variable_nonempty(probe, upper);
    const char *lower_value = variable_get(probe, lower);
    if (upper_value && lower_value && strcmp(upper_value, lower_value) != 0)
        probe_note(probe, "%s (shown) and %s differ; %s %s", upper, lower,
                   *lower_value ? "curl and Python use" : "Python uses the empty", lower);
    lower_value = variable_nonempty(probe, lower);
    return upper_value ? upper_value : lower_value;
}

struct network network_find(struct probe *probe) {
    struct arena *arena = &probe->arena;
    const char *http = either_case(probe, "HTTP_PROXY", "http_proxy");
    const char *https = either_case(probe, "HTTPS_PROXY", "https_proxy");
    const char *all = either_case(probe, "ALL_PROXY", "all_proxy");
    if (http && !variable_nonempty(probe, "http_proxy"))
        probe_note(probe, "curl ignores HTTP_PROXY: set http_proxy too");
    if (https && !variable_get(probe, "https_proxy"))
        probe_note(probe, "wget ignores HTTPS_PROXY: set https_proxy too");
    const char *preferred = https ? https : http ? http : all;
    struct network network = {
        .http_proxy = proxy_mask_address(arena, http),
        .https_proxy = proxy_mask_address(arena, https),
        .all_proxy = proxy_mask_address(arena, all),
        /* These are masked too, because people paste a proxy's address into them. */
        .no_proxy = proxy_mask_list(arena, either_case(probe, "NO_PROXY", "no_proxy")),
        .jaato_no_proxy = proxy_mask_list(arena, variable_nonempty(probe, "JAATO_NO_PROXY")),
        .uses_kerberos = variable_among_any_case(probe, "JAATO_KERBEROS_PROXY", "true 1 yes"),
        .has_proxy_user = preferred && proxy_has_user(preferred),
        .verifies_tls = !variable_among_any_case(probe, "JAATO_SSL_VERIFY", "false 0 no"),
    };
    for (size_t i = 0; i < CA_VARIABLES; i++) {
        network.certificates[i].variable = ca_variables[i];
        network.certificates[i].path = variable_nonempty(probe, ca_variables[i]);
    }
    return network;
}
