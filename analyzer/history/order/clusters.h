/* Which cluster each record is from, and what concerns a cluster as a whole. */
#ifndef ROLLAUDIT_HISTORY_CLUSTERS_H
#define ROLLAUDIT_HISTORY_CLUSTERS_H

#include "history/builder.h"

/* Evidence that names no cluster is placed file by file. */
struct unnamed_file {
    symbol name;
    symbol cluster;
    symbol system_uid; /* of its kube-system Namespace, the usual stand-in for a cluster's name */
    bool is_ambiguous;
    bool is_named_by_path; /* since namesakes show that it is not another file's cluster */
    bool mixes_clusters;   /* it alone shows two namesakes alive at once */
};

struct file_placement {
    struct arena *scratch;
    struct table files; /* a name to its `struct unnamed_file` */
};

void place_files(struct run *run, struct file_placement *placement, const observation_list *all);

/* The file that an observation is placed with, added if it is new. */
struct unnamed_file *placement_file(struct file_placement *placement,
                                    const struct observation *observation);

/* NULL if nothing names it. */
symbol placement_cluster(const struct file_placement *placement,
                         const struct observation *observation);

/* Gives clusters to the files that have none yet, where they cannot all be of one: two objects of
 * one name are never alive at once. */
void separate_namesakes(struct run *run, struct file_placement *placement,
                        const observation_list *all);

struct cluster_evidence {
    struct cluster_coverage *coverage;
    observation_list observations; /* on the heap, and only while the partition is made */
    builder_list builders;
};

struct partition {
    struct file_placement placement;
    LIST(struct cluster_evidence *) clusters; /* by name */
    builder_list builders;                    /* of all of them, by cluster, namespace and epoch */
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

#endif
