/* The security contexts of a pod and of its containers. */
#include "between.h"

static bool runs_on(const struct frame *at, const char *system)
{
    const struct node *os = value_of(enclosing(at, API_PodSpec), PodSpec_os);
    return os && text_equal(node_string(node_get(os, "name")), system);
}

/* `portable` names the fields that either system takes. */
static void validate_system(const struct frame *at, enum api_field windows_options,
                            const char *portable)
{
    if (runs_on(at, "linux"))
        forbid(at, windows_options, "for a Linux pod");
    if (!runs_on(at, "windows"))
        return;
    EACH_FIELD (field, at->type) {
        if (field != windows_options && is_none_of(FIELD_SCHEMAS[field].name, portable))
            forbid(at, field, "for a Windows pod");
    }
}

void validate_pod_security(struct frame *at)
{
    validate_system(at, PodSecurityContext_windowsOptions, "runAsNonRoot");
}

void validate_container_security(struct frame *at)
{
    enum api_field escalation = SecurityContext_allowPrivilegeEscalation;
    validate_system(at, SecurityContext_windowsOptions, "runAsNonRoot");
    if (value_of(at, escalation) && is_off(at, escalation)) {
        const struct node *added = node_get(value_of(at, SecurityContext_capabilities), "add");
        if (is_on(at, SecurityContext_privileged))
            refuse(at, escalation, "may not be false in a privileged container");
        else if (node_list_has(added, "CAP_SYS_ADMIN"))
            refuse(at, escalation, "may not be false with CAP_SYS_ADMIN");
    }
    const struct frame *pod = enclosing(at, API_PodSpec);
    if (text_equal(word_of(at, SecurityContext_procMount, NULL), "Unmasked") &&
        (is_absent(pod, PodSpec_hostUsers) || is_on(pod, PodSpec_hostUsers)))
        refuse_value(at, SecurityContext_procMount, NULL, "needs hostUsers to be false");
}

static void validate_profile(const struct frame *at, enum api_field type_field, enum api_field file)
{
    const char *type = word_of(at, type_field, NULL);
    if (text_equal(type, "Localhost") && !value_of(at, file))
        require(at, file, "where the type is Localhost");
    else if (text_equal(type, "RuntimeDefault") || text_equal(type, "Unconfined"))
        forbid(at, file, "unless the type is Localhost");
}

void validate_seccomp(struct frame *at)
{
    validate_profile(at, SeccompProfile_type, SeccompProfile_localhostProfile);
}

void validate_app_armor(struct frame *at)
{
    validate_profile(at, AppArmorProfile_type, AppArmorProfile_localhostProfile);
    if (text_equal(known_text(value_of(at, AppArmorProfile_localhostProfile)), ""))
        refuse(at, AppArmorProfile_localhostProfile, "may not be empty");
}

void validate_windows_options(struct frame *at)
{
    if (is_on(at, WindowsSecurityContextOptions_hostProcess) &&
        is_off(enclosing(at, API_PodSpec), PodSpec_hostNetwork))
        refuse(at, WindowsSecurityContextOptions_hostProcess, "needs hostNetwork");
}

void validate_sysctl(struct frame *at)
{
    const struct frame *pod = enclosing(at, API_PodSpec);
    const char *name = word_of(at, Sysctl_name, NULL);
    if (is_on(pod, PodSpec_hostNetwork) && text_starts_with(name, "net."))
        refuse_value(at, Sysctl_name, NULL, "may not be set with hostNetwork");
    if (is_on(pod, PodSpec_hostIPC) &&
        (text_starts_with(name, "kernel.shm") || text_starts_with(name, "kernel.msg") ||
         text_equal(name, "kernel.sem") || text_starts_with(name, "fs.mqueue.")))
        refuse_value(at, Sysctl_name, NULL, "may not be set with hostIPC");
}
