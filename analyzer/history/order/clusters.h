/* Which cluster each record is from, and what concerns a cluster as a whole. */
#ifndef ROLLAUDIT_HISTORY_CLUSTERS_H
#define ROLLAUDIT_HISTORY_CLUSTERS_H

#include "history/order/rivals.h"

/* Evidence that names no cluster is placed file by file. */
struct unnamed_file {
    symbol name;
    symbol cluster;
    symbol system_uid; /* of its kube-system Namespace, the usual stand-in for a cluster's name */
    bool is_ambiguous;
    bool is_named_by_path; /* since namesakes show that it is not another file's cluster */
};

struct file_placement {
    struct arena *scratch;
    struct table files; /* a name to its `struct unnamed_file` */
};

void place_files(const struct shared_tables *shared, struct file_placement *placement,
                 const observation_list *all);

/* The file that an observation is placed with, added if it is new. */
struct unnamed_file *placement_file(struct file_placement *placement,
                                    const struct observation *observation);

/* NULL if nothing names it. */
symbol placement_cluster(const struct file_placement *placement,
                         const struct observation *observation);

/* Gives clusters to the files that have none yet, where they cannot all be of one: two objects of
 * one name are never alive at once. */
void separate_namesakes(const struct shared_tables *shared, struct file_placement *placement,
                        const observation_list *all);

struct cluster_evidence {
    struct cluster_coverage *coverage;
    observation_list observations; /* on the heap, and only while the partition is made */
    builder_list builders;
};

typedef LIST(struct cluster_evidence *) cluster_list;

/* The clusters that the rivalries show in `whole`, whose coverage must have its mixture. Empty if
 * their records cannot be told apart. */
cluster_list separate_mixed(struct run *run, struct arena *scratch, struct cluster_evidence *whole,
                            const rivalry_list *rivalries);

static inline symbol name_in_files(const struct cluster_coverage *coverage)
{
    return coverage->mixture ? coverage->mixture->cluster : coverage->cluster;
}

struct partition {
    struct file_placement placement;
    cluster_list clusters; /* by name */
    builder_list builders; /* of all of them, by cluster, namespace and epoch */
};

/* It lives in `scratch`. Times that a wrong clock gave are corrected in the observations. */
struct partition partition_evidence(struct shared_tables *shared, struct arena *scratch,
                                    const struct evidence *evidence);

/* Needs every namespace's records in order, and its breaks found. */
void measure_coverage(struct run *run, const struct evidence *evidence,
                      const struct partition *partition, struct coverage *coverage);

/* Returns the times in which some log file of the cluster runs, in order. Adds the cuts to the
 * coverage, and the gaps that they begin. */
interval_list survey_log_files(struct arena *arena, const struct evidence *evidence,
                               const struct file_placement *placement,
                               struct cluster_coverage *coverage, bool has_unnamed_log);

/* Fills in the coverage's restores, from builders that know of none. */
void find_restores(struct run *run, const struct cluster_evidence *cluster);

/* Adds to the builder's `reversals` those between two dumps, or a dump and the log. */
void find_reversions(struct arena *arena, struct builder *builder);

#endif
