#include "env_probe/aspects/table.h"

#include "env_probe/aspects/answer.h"
#include "env_probe/detect/system/network.h"

static json_t *describe_proxy(struct probe *probe, const struct network *network) {
    json_t *proxy = json_object();
    put_text_or_null(probe, proxy, "http_proxy", network->http_proxy);
    put_text_or_null(probe, proxy, "https_proxy", network->https_proxy);
    put_text(probe, proxy, "all_proxy", network->all_proxy);
    put(probe, proxy, "configured", json_boolean(network->http_proxy || network->https_proxy));
    return proxy;
}

static json_t *describe_auth(struct probe *probe, const struct network *network) {
    json_t *auth = json_object();
    const char *type = network->has_proxy_user ? "basic" : "none";
    put_text(probe, auth, "type", network->uses_kerberos ? "kerberos" : type);
    put_if_true(probe, auth, "kerberos_enabled", network->uses_kerberos);
    return auth;
}

static json_t *describe_ssl(struct probe *probe, const struct network *network) {
    json_t *ssl = json_object();
    put(probe, ssl, "verify", json_boolean(network->verifies_tls));
    for (size_t i = 0; i < CA_VARIABLES; i++)
        put_text(probe, ssl, span_lower(&probe->arena, span_of(network->certificates[i].variable)),
                 network->certificates[i].path);
    return ssl;
}

static json_t *describe_exceptions(struct probe *probe, const struct network *network) {
    if (!network->no_proxy && !network->jaato_no_proxy)
        return json_null();
    json_t *exceptions = json_object();
    put_text(probe, exceptions, "no_proxy", network->no_proxy);
    put_text(probe, exceptions, "jaato_no_proxy", network->jaato_no_proxy);
    return exceptions;
}

json_t *aspect_network(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    struct network network = network_find(probe);
    json_t *answer = json_object();
    put(probe, answer, "proxy", describe_proxy(probe, &network));
    put(probe, answer, "proxy_auth", describe_auth(probe, &network));
    put(probe, answer, "ssl", describe_ssl(probe, &network));
    put(probe, answer, "no_proxy", describe_exceptions(probe, &network));
    return answer;
}
