#!/bin/sh
# Fails where a file includes a header of a layer after its own (docs/architecture.md has the order),
# or a header of another layer that is not in include/; and where two headers define one tag,
# since no file could then include both.
set -eu
LAYERS='base scan doc values kube input decode history workloads explain rules render analysis batch report cli'

grep -rn '^#include "' --include='*.[ch]' analyzer include rules | awk -F '[:"]' -v layers="$LAYERS" '
    BEGIN {
        count = split(layers, names, " ")
        for (i = 1; i <= count; i++)
            depth[names[i]] = i
    }
    {
        split($1, path, "/")
        own = path[1] == "rules" ? "rules" : path[2]
        header = $4
        sub(/^(\.\.\/)+/, "", header)
        used = split(header, parts, "/") > 1 ? parts[1] : own
        if (!(own in depth))
            complaint = own " is not a known layer"
        else if (used in depth && depth[used] > depth[own])
            complaint = own " may not include " $4
        else if (used in depth && used != own && header ~ /\.h$/ &&
                 (getline line < ("include/" header)) < 0)
            complaint = $4 " is private to " used
        else
            next
        print $1 ":" $2 ": " complaint
        failed = 1
    }
    END { exit failed }'

grep -rnE '^(struct|union|enum) [a-z_0-9]+ \{' --include='*.h' analyzer include rules | awk -F '[: ]' '
    $4 in first {
        print $1 ":" $2 ": the tag " $4 " is also defined at " first[$4]
        failed = 1
    }
    { first[$4] = $1 ":" $2 }
    END { exit failed }'
