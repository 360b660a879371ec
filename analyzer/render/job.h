/* One render: what to run, and what came of it. A job is prepared on one thread, and may then run
 * beside others. */
#ifndef ROLLAUDIT_RENDER_JOB_H
#define ROLLAUDIT_RENDER_JOB_H

#include "kustomization.h"
#include "program.h"
#include "render/render.h"

#define NEEDS_REMOTE "; --allow-remote permits that"

struct job;

/* A way to get manifests from a folder. */
struct tool {
    /* Lists the job's inputs, and settles it if it must not run. */
    void (*prepare)(struct job *job, struct kustomizations *kustomizations);

    /* Fills in the job's texts, or settles it. */
    void (*run)(struct job *job);
};

extern const struct tool tool_kustomize, tool_helm, tool_folder;

/* Paths in it are absolute. */
struct recipe {
    const struct tool *tool;
    const char *folder;       /* NULL for a remote chart */
    const struct node *edits; /* the fields of a kustomization that is laid over the result */

    const char *release, *namespace;
    const char *chart, *repository, *version;  /* of a remote chart */
    text_list value_files, value_texts, flags; /* helm applies them in this order */
    bool ignores_schema;                       /* its release says so */

    bool recurses;
    const char *include, *exclude;

    const struct node *variables; /* Flux puts them in for "${NAME}"; NULL if it does not */
    bool has_all_variables;
};

enum job_state {
    JOB_WAITING,
    JOB_DONE,
    JOB_WITHHELD, /* it needs the network or a plugin */
    JOB_FAILED,
};

typedef LIST(uint32_t) line_list;

/* Manifests, as a program printed them or a file holds them. */
struct job_text {
    const char *file; /* NULL for a program's */
    struct span text;
    line_list random_lines; /* that differ from run to run, in order */
    object_list objects;    /* in the order of their lines, with no namespace but their own */
};

struct subchart {
    const char *name, *folder;
};

struct job {
    struct recipe recipe;
    const struct render_request *request;
    const char *scratch;       /* a folder of its own, which need not exist */
    const char *scratch_fault; /* why it cannot, or NULL. Most jobs do without it */
    struct arena arena;

    enum job_state state;
    const char *reason; /* unless it is done */
    bool quotes_input;  /* the reason may */
    bool skips_schema;  /* helm might have fetched something to check the values */

    text_list inputs; /* the files that go into it, a chart's templates aside */
    const struct kustomization *kustomization;
    LIST(struct subchart) subcharts; /* that lie elsewhere in the repository */
    unsigned fetches;
    LIST(struct job_text) texts;
};

/* Equal for recipes that give the same result. */
const char *recipe_key(struct arena *arena, const struct recipe *recipe);

/* Runs a waiting job, and reads its objects. */
void job_run(struct job *job, struct symbols *symbols);

/* Ends a job that cannot be done. Always returns false. */
bool job_settle(struct job *job, enum job_state state, const char *format, ...) PRINTF_LIKE(3, 4);

/* Each fails the job with the error's message, clears the error, and returns false. */
bool job_fail(struct job *job, struct error *error);
bool job_fail_to_write(struct job *job, struct error *error);

/* A call with the job's time limit, and an environment that gives the program no plugins, no
 * cluster and, unless the user allows it, no git remote. */
struct program_call job_call(struct job *job);

/* Writes a file in the job's scratch folder. NULL, with the job failed, if it cannot. */
const char *job_write(struct job *job, const char *name, struct span text);

/* Moves a program's output into the job's arena. */
struct span job_keep(struct job *job, struct buffer *output);

/* Lays the recipe's edits over a program's output. False if that has failed the job. */
bool kustomize_edit_output(struct job *job, struct span *text);

/* Given a second render of the same, puts a constant in each line of the text that differs. */
void steady_random_values(struct arena *arena, struct job_text *text, struct span again);

/* Once the text has its objects. */
void mark_random_templates(struct job_text *text);

/* Flux's substitution of variables. What is not known stays a placeholder. */
struct span substitute_variables(struct arena *arena, struct span text,
                                 const struct node *variables, bool has_all);

#endif
