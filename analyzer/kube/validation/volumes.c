/* Volumes, their mounts, and claims. */
#include "between.h"
#include "kube/quantity.h"

/* The member of a map, or whatever stands where the map should be. */
static const struct node *field_or_placeholder(const struct node *map, const char *key)
{
    return node_is(map, NODE_MAP) ? node_get(map, key) : map;
}

static bool is_claim_template(struct walk *walk, const char *name)
{
    return names_have(walk->arena, &walk->names, StatefulSetSpec_volumeClaimTemplates, name);
}

/* With no source it is an empty directory. A StatefulSet's claim of the same name replaces it. */
void validate_volume(struct frame *at)
{
    enum api_field sources[FIELDS_PER_TYPE];
    size_t count = 0;
    EACH_FIELD (field, API_Volume) {
        if (field != Volume_name && !(CONSTRAINTS[field].demands & TYPE_ONLY) &&
            value_of(at, field))
            sources[count++] = field;
    }
    at->is_type_only = is_claim_template(at->walk, word_of(at, Volume_name, NULL));
    if (!at->is_type_only)
        choose_one(at, false, sources, count);
}

/* `among` is what the pod has gathered the fitting volumes under. */
static void require_volume(const struct frame *at, enum api_field field, enum api_field among,
                           const char *what)
{
    struct walk *walk = at->walk;
    const char *name = word_of(at, field, NULL);
    if (name && !walk->has_open_volume && !names_have(walk->arena, &walk->names, among, name) &&
        !is_claim_template(walk, name))
        refuse_value(at, field, NULL, "must name %s", what);
}

void validate_mount(struct frame *at)
{
    require_volume(at, VolumeMount_name, Volume_name, "a volume of the pod");
    CHOOSE_ONE(at, false, VolumeMount_subPath, VolumeMount_subPathExpr);
    const char *propagation = word_of(at, VolumeMount_mountPropagation, "None");
    if (text_equal(propagation, "Bidirectional")) {
        const struct node *privileged =
            field_or_placeholder(value_of(at->parent, Container_securityContext), "privileged");
        if (!node_is_true(privileged) && !node_is(privileged, NODE_STRING))
            refuse_value(at, VolumeMount_mountPropagation, NULL, "needs a privileged container");
    }
    if (is_none_of(word_of(at, VolumeMount_recursiveReadOnly, "Disabled"), "Disabled") &&
        (is_off(at, VolumeMount_readOnly) || is_none_of(propagation, "None")))
        refuse_value(at, VolumeMount_recursiveReadOnly, NULL,
                     "needs readOnly, and no mountPropagation");
}

void validate_device(struct frame *at)
{
    require_volume(at, VolumeDevice_name, Volume_persistentVolumeClaim, "a volume that is a claim");
    struct arena *arena = at->walk->arena;
    const struct node *mounts = value_of(at->parent, Container_volumeMounts);
    for (size_t i = 0; at->index == 0 && i < node_count(mounts); i++) {
        const struct node *mount = node_child(mounts, i);
        names_add(arena, at->siblings, VolumeMount_name, known_text(node_get(mount, "name")));
        names_add(arena, at->siblings, VolumeMount_mountPath,
                  known_text(node_get(mount, "mountPath")));
    }
    if (names_have(arena, at->siblings, VolumeMount_name, word_of(at, VolumeDevice_name, NULL)) ||
        names_have(arena, at->siblings, VolumeMount_mountPath,
                   word_of(at, VolumeDevice_devicePath, NULL)))
        refuse(at, NO_FIELD, "has the name or the path of one of the volumeMounts");
}

void validate_projection(struct frame *at)
{
    CHOOSE_ONE(at, false, VolumeProjection_configMap, VolumeProjection_secret,
               VolumeProjection_downwardAPI, VolumeProjection_serviceAccountToken);
}

/* The sources of a projected volume share one directory. */
static void require_own_path(const struct frame *at, enum api_field field)
{
    const struct frame *source = enclosing(at, API_VolumeProjection);
    if (source && !names_add(at->walk->arena, source->siblings, NO_FIELD, word_of(at, field, NULL)))
        refuse_value(at, field, NULL, "must differ from the volume's other paths");
}

void validate_key_path(struct frame *at)
{
    require_own_path(at, KeyToPath_path);
}

void validate_downward_file(struct frame *at)
{
    require_own_path(at, DownwardAPIVolumeFile_path);
    CHOOSE_ONE(at, true, DownwardAPIVolumeFile_fieldRef, DownwardAPIVolumeFile_resourceFieldRef);
}

void validate_local_reference(struct frame *at)
{
    bool is_csi = at->via == CSIVolumeSource_nodePublishSecretRef;
    if (is_csi || at->via == CinderVolumeSource_secretRef ||
        at->via == StorageOSVolumeSource_secretRef)
        require(at, LocalObjectReference_name, "");
    if (is_csi && is_given(at, LocalObjectReference_name))
        require_form(at, LocalObjectReference_name, NULL, FORM_SUBDOMAIN);
}

void validate_fibre_channel(struct frame *at)
{
    CHOOSE_ONE(at, true, FCVolumeSource_targetWWNs, FCVolumeSource_wwids);
    if (is_given(at, FCVolumeSource_targetWWNs))
        require(at, FCVolumeSource_lun, "with targetWWNs");
}

void validate_iscsi(struct frame *at)
{
    const char *name = word_of(at, ISCSIVolumeSource_iqn, NULL);
    if (name && !text_starts_with(name, "iqn") && !text_starts_with(name, "eui") &&
        !text_starts_with(name, "naa"))
        refuse_value(at, ISCSIVolumeSource_iqn, NULL, "must begin with iqn, eui or naa");
    if (is_on(at, ISCSIVolumeSource_chapAuthDiscovery) ||
        is_on(at, ISCSIVolumeSource_chapAuthSession))
        require(at, ISCSIVolumeSource_secretRef, "for CHAP");
}

void validate_claim_object(struct frame *at)
{
    require(at, PersistentVolumeClaim_metadata, "");
}

static void validate_data_source(const struct frame *at, enum api_field field)
{
    const struct node *source = value_of(at, field), *group = node_get(source, "apiGroup");
    if ((!node_is_set(group) || text_equal(node_string(group), "")) &&
        is_none_of(known_text(node_get(source, "kind")), kind_name(KIND_CLAIM)))
        refuse(at, field, "needs an apiGroup, unless its kind is PersistentVolumeClaim");
}

void validate_claim(struct frame *at)
{
    /* A claim of its own loses a dataSource that is no claim and no snapshot. */
    if (at->walk->object->kind == KIND_CLAIM)
        check_type_only(at, PersistentVolumeClaimSpec_dataSource);
    else
        validate_data_source(at, PersistentVolumeClaimSpec_dataSource);
    validate_data_source(at, PersistentVolumeClaimSpec_dataSourceRef);
    const struct node *modes = value_of(at, PersistentVolumeClaimSpec_accessModes);
    if (node_list_has(modes, "ReadWriteOncePod") &&
        (node_list_has(modes, "ReadWriteOnce") || node_list_has(modes, "ReadWriteMany") ||
         node_list_has(modes, "ReadOnlyMany")))
        refuse(at, PersistentVolumeClaimSpec_accessModes,
               "may have no other beside ReadWriteOncePod");
}

void validate_claim_size(struct frame *at)
{
    enum api_field field = VolumeResourceRequirements_requests;
    const struct node *storage = field_or_placeholder(value_of(at, field), "storage");
    int64_t size;
    if (!node_is_set(storage))
        refuse(at, field, "needs storage");
    else if (quantity_parse(node_scalar(storage), &size) && size <= 0)
        refuse_value(at, field, storage, "must be above 0");
}
