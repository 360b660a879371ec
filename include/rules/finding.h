/* What rules say: findings, and unknowns where the evidence cannot decide. They are plain data in
 * the run's arena; text in them is not yet escaped for any format. */
#ifndef ROLLAUDIT_RULES_FINDING_H
#define ROLLAUDIT_RULES_FINDING_H

#include "base/buffer.h"
#include "base/moment.h"
#include "kube/object.h"

/* What a message calls an object that has no name. */
#define UNNAMED "(unnamed)"

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct capacity;
struct harm;
struct life;
struct rule;

/* The object that a finding or an unknown is about. */
struct subject {
    symbol cluster, scope, namespace, name, uid;
    const char *kind;
    symbol workload;                         /* the one that it is or belongs to, for filters */
    enum kind workload_kind;                 /* of that; KIND_OTHER with none */
    const struct node *labels, *annotations; /* for filters and suppressions */
    const struct node *template_annotations;
};

static inline void subject_join_workload(struct subject *subject, enum kind kind, symbol name)
{
    subject->workload_kind = kind;
    subject->workload = name;
}

struct citation {
    struct source source;
    const char *note; /* what this record shows; may be NULL */
};

/* A manifest or change rule that would have stopped the harm. */
struct prevention {
    const struct rule *rule;
    const char *message, *fix;
};

/* The parts of a rule that other linters check, and so suppress, one by one. */
enum aspect {
    ASPECT_LIVENESS = 1 << 0, /* probe-port-unknown */
    ASPECT_READINESS = 1 << 1,
    ASPECT_STARTUP = 1 << 2,
    ASPECT_CPU = 1 << 3, /* requests-missing */
    ASPECT_MEMORY = 1 << 4,
    ASPECT_MAX_UNAVAILABLE = 1 << 5, /* pdb-blocks-eviction */
    ASPECT_MIN_AVAILABLE = 1 << 6,
    ASPECT_EXTENSIONS_GROUP = 1 << 7, /* api-version-removed */
};

/* A field of an object: the node, or the path `below` it where the field may be absent. With no
 * node that path starts at the root. */
struct field_reference {
    const struct node *node;
    const char *below;
};

typedef LIST(struct field_reference) field_list;

struct finding {
    const struct rule *rule;
    enum severity severity;
    struct subject subject;
    const char *message; /* a sentence that names the object and holds no clock time */
    const char *detail;  /* the cause in words; may be NULL */
    const char *fix;
    LIST(struct citation) citations; /* the first is the place to look */

    /* Of manifest and change findings. */
    const struct node *root; /* of the object, to tell two definitions of it apart */
    field_list fields;       /* at fault, where a rule can find several in one object */
    bool is_refusal;         /* the API server will not take the object */
    symbol template_file;
    const char *quote; /* the line at fault; filled in after the rules have run */
    unsigned aspects;  /* which parts of the rule fired, where a suppression can name one */
    const struct node *workload_annotations; /* on a budget: of the autoscaled workload it covers */

    /* Of history findings; else unknown, NULL or 0. */
    struct harm *harm; /* NULL in a stored finding too */
    moment at, until;
    bool is_ongoing;
    symbol actor;
    const char *cause;
    symbol node; /* where the harm came from one */
    moment node_last_heard;
    int32_t revision;
    bool is_by_revision; /* its revision identifies it, and not its start time */
    LIST(struct prevention) prevented_by;

    /* Filled in after the rules have run. */
    const char *fingerprint;
    symbol stored_origins; /* JSON text, in place of `harm` in a finding from a stored result */
    bool is_inherited;     /* under --only-new: what runs now has it too */
};

struct unknown {
    const struct rule *rule;
    const struct subject *subject; /* shared, since a dump leaves twenty on each workload */
    const char *needs;             /* the evidence that would settle it */
};

typedef LIST(struct finding *) finding_list;
typedef LIST(struct unknown) unknown_list;

/* Where a rule puts what it has to say. */
struct verdicts {
    struct arena *arena;
    const struct rule *rule;         /* the one that is running */
    const struct capacity *capacity; /* of the workload that a history rule is judging */
    finding_list findings;
    unknown_list unknowns;
};

/* Adds a finding with the running rule's severity and fix, for the caller to refine. */
struct finding *verdict_finding(struct verdicts *out, struct subject subject, const char *format,
                                ...) PRINTF_LIKE(3, 4);

/* The same, with the subject's title and a space before the text. */
struct finding *verdict_titled_finding(struct verdicts *out, struct subject subject,
                                       const char *format, va_list arguments) PRINTF_LIKE(3, 0);

void verdict_unknown(struct verdicts *out, struct subject subject, const char *needs);

/* Makes room for so many more at once. */
void verdicts_expect(struct verdicts *out, size_t unknowns);

/* Adds what `more` has, which must live as long as `out`. */
void verdicts_add(struct verdicts *out, const struct verdicts *more);

void finding_cite(struct verdicts *out, struct finding *finding, struct source source,
                  const char *note);

struct subject subject_of_object(const struct object *object);
struct subject subject_of_life(const struct life *life);

/* "Deployment shop/web". */
const char *subject_title(struct arena *arena, const struct subject *subject);

/* By cluster, scope, namespace, name, kind and UID. */
int subject_compare(const struct subject *a, const struct subject *b);

/* The place to look; its file is NULL if there is none. */
struct source finding_place(const struct finding *finding);

/* Worst first; then incidents before changes before manifests; then by time and object.
 * Files and lines only break ties, so the order of the inputs does not matter. */
void findings_sort(finding_list *findings);

const char *severity_name(enum severity severity);
bool severity_parse(const char *name, enum severity *severity);

#endif
