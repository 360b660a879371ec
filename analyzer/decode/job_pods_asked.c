/* Which of the Jobs' pods something asks about, once all input is read. */
#include "doc/json.h"
#include "job_pods.h"
#include "records.h"

typedef LIST(const struct node *) selector_list;

struct asking {
    struct decoder *decoder;
    struct arena arena, scratch;
    struct table specs, namespaces; /* of Services */
    struct table selectors;         /* lists of them, by namespace and one label */
    struct table asked;             /* by the pod's key */
};

static const char *label_key(struct arena *arena, symbol namespace, const struct node *label)
{
    return arena_format(arena, "%s/%s=%s", text_or(namespace, ""), label->key,
                        text_or(node_scalar(label), ""));
}

static size_t count_with(const struct asking *asking, const char *key)
{
    const selector_list *list = table_get(&asking->selectors, key, strlen(key));
    return list ? list->count : 0;
}

/* Each is filed under its least used label, so that a label which all share costs nothing. */
static void add_service(struct asking *asking, const struct observation *service)
{
    const symbol place[] = {service->namespace, service->facts->spec};
    void **seen = table_slot(&asking->arena, &asking->specs, TABLE_KEY(place));
    if (*seen)
        return;
    *seen = asking;
    const struct node *selector = node_get(
        node_from_json(&asking->arena, symbol_span(service->facts->spec), NULL), "selector");
    const char *rarest = NULL;
    NODE_EACH (label, node_is(selector, NODE_MAP) ? selector : NULL) {
        const char *key = label_key(&asking->arena, service->namespace, label);
        if (!rarest || count_with(asking, key) < count_with(asking, rarest))
            rarest = key;
    }
    if (!rarest)
        return;
    *table_slot(&asking->arena, &asking->namespaces, TABLE_KEY(service->namespace)) = asking;
    void **slot = table_slot(&asking->arena, &asking->selectors, rarest, strlen(rarest));
    selector_list *list = *slot = *slot ? *slot : ARENA_NEW(&asking->arena, selector_list);
    LIST_PUSH(&asking->arena, *list, selector);
}

static void ask_for(struct asking *asking, uint64_t key)
{
    if (key_set_has(&asking->decoder->job_pods->known, key))
        *table_slot(&asking->arena, &asking->asked, TABLE_KEY(key)) = asking;
}

static void note_observation(struct asking *asking, const struct observation *observation)
{
    if (observation->kind == KIND_SERVICE && observation->facts && observation->facts->spec &&
        job_pods_are_in(asking->decoder->job_pods, observation->namespace))
        add_service(asking, observation);
    else if (observation->kind == KIND_POD && !observation_is_logged(observation))
        ask_for(asking,
                pod_key(symbol_span(observation->namespace), symbol_span(observation->name)));
}

static bool selects(const struct node *selector, const struct node *labels)
{
    NODE_EACH (label, selector)
        if (!node_equal(label, node_get(labels, label->key)))
            return false;
    return true;
}

static bool is_selected(struct asking *asking, const struct stored_record *record)
{
    struct scanner *scanner = &asking->decoder->scanner;
    struct scan_fault fault;
    arena_reset(&asking->scratch);
    if (!scan_load(scanner, record->text, &fault))
        return false;
    struct span pod = scan_member(scanner, scanner->root, "responseObject");
    struct span text = scan_member(scanner, scan_member(scanner, pod, "metadata"), "labels");
    const struct node *labels =
        scan_is_object(text) ? node_from_json(&asking->scratch, text, NULL) : NULL;
    NODE_EACH (label, labels) {
        const char *key = label_key(&asking->scratch, record->head.subject.namespace, label);
        const selector_list *list = table_get(&asking->selectors, key, strlen(key));
        for (size_t i = 0; list && i < list->count; i++)
            if (selects(list->items[i], labels))
                return true;
    }
    return false;
}

static void ask_for_endpoints(struct asking *asking, const struct record_block *block)
{
    for (struct block_reader reader = block_open(block); block_next(&reader);) {
        const struct stored_head *head = &reader.record.head;
        if (table_get(&asking->namespaces, TABLE_KEY(head->subject.namespace)) &&
            head->may_show_labels && is_selected(asking, &reader.record))
            ask_for(asking, head->job_pod);
    }
}

static void drop_unasked(const struct asking *asking, struct decoder *decoder)
{
    for (size_t i = 0; i < decoder->observations.count; i++) {
        struct observation **observation = &decoder->observations.items[i];
        if (!job_pods_are_in(decoder->job_pods, (*observation)->namespace))
            continue;
        uint64_t key = observation_pod_key(*observation);
        if (key && key_set_has(&decoder->job_pods->known, key) &&
            (observation_is_incidental(*observation) || !table_get(&asking->asked, TABLE_KEY(key))))
            *observation = NULL;
    }
}

static void decode_asked(struct asking *asking, const struct record_block *block)
{
    for (struct block_reader reader = block_open(block); block_next(&reader);) {
        const struct stored_head *head = &reader.record.head;
        if (!table_get(&asking->asked, TABLE_KEY(head->job_pod)))
            continue;
        struct error ignored = {0};
        decoder_take(asking->decoder,
                     &(struct record){.json = reader.record.text,
                                      .source = {block->file, NULL, head->line, head->column},
                                      .capture = block->capture,
                                      .cluster = head->cluster,
                                      .is_extracted = true},
                     &ignored);
        error_clear(&ignored);
    }
}

void job_pods_settle(struct decoder *const *decoders, size_t count, const record_blocks *blocks)
{
    if (!blocks->count)
        return;
    struct asking asking = {.decoder = decoders[0]};
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < decoders[i]->observations.count; j++)
            note_observation(&asking, decoders[i]->observations.items[j]);
    for (size_t i = 0; asking.selectors.entries.count && i < blocks->count; i++)
        ask_for_endpoints(&asking, &blocks->items[i]);
    for (size_t i = 0; i < count; i++)
        drop_unasked(&asking, decoders[i]);

    asking.decoder->is_settling = true;
    for (size_t i = 0; asking.asked.entries.count && i < blocks->count; i++)
        decode_asked(&asking, &blocks->items[i]);
    arena_free(&asking.arena);
    arena_free(&asking.scratch);
}
