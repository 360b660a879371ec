#include "values/forms.h"

#include "base/pattern.h"

#include <pthread.h>

/* No text of these forms is longer, and so none costs the matcher much. */
#define LONGEST_TEXT 4096

/* Five digits are enough for a port. Longer numbers are also PINs and accounts. */
#define NUMBER "-?\\d{1,5}(?:\\.\\d{1,3})?"
#define LABEL "[a-z0-9][a-z0-9-]{0,62}+"
#define IP_ADDRESS "(?:\\d{1,3}\\.){3}\\d{1,3}"
#define CLUSTER_HOST "(?:localhost|(?:" LABEL "\\.){1,3}svc(?:\\.cluster\\.local)?)"
#define HOST_AND_PORT "(?:(?:" LABEL "(?:\\.[a-z0-9-]++)*+|\\[::1?\\])?:\\d{2,5}|" CLUSTER_HOST ")"

#define BOOLEAN "(?i:true|false|yes|no|on|off|enabled|disabled|null|none)"
#define LOG_LEVEL "(?i:trace|debug|verbose|info|notice|warn|warning|error|critical|fatal|panic)"
#define QUANTITY NUMBER "(?:%|[numkgMGTPE]|[KMGTPE]i|(?i:[kmgt]i?b))?"
#define DURATION "(?:\\d{1,5}(?:\\.\\d{1,9})?(?:[nuµm]?s|[mhd])){1,4}"
#define CLOCK "\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?:Z|[+-]\\d\\d:?\\d\\d)?"
#define TIME "20\\d\\d-[01]\\d-[0-3]\\d(?:T" CLOCK ")?|" CLOCK
#define VERSION "(?:v\\d{1,4}|v?\\d{1,4}(?:\\.\\d{1,4}){1,3})(?:-?(?:alpha|beta|rc)\\.?\\d{0,3})?"
#define REFERENCE "\\$\\([A-Za-z_]\\w*+\\)|\\$\\{[A-Za-z_]\\w*+\\}"

#define NAME "[\\w*][\\w.:/@+%*-]*+"

/* A hump has a vowel, as generated letters often do not. */
#define SMALL "[a-z\\x{c0}-\\x{7ff}]"
#define HUMP "(?:[A-Z](?=[a-z]{0,3}[aeiouy])|[AEIOU])[a-z]{1,15}+"
#define ACRONYM "(?:API|CIDR|CNI|CPU|CSI|DNS|GID|HPA|HTTP|IPC|IP|OOM|OS|PID|PVC|SE|TLS|UID|ID|URL)"
#define PLAIN_WORD                                                                                 \
    "(?>[A-Z]?" SMALL "{1,24}+(?:" HUMP "|" ACRONYM ")*+|" ACRONYM "(?:" HUMP ")++"                \
    "|[A-Z]{1,8}+s?)"
#define JARGON                                                                                     \
    "(?:x509|k[38]s|sha256|sha1|[Ii][Pp]v[46]|u?int(?:32|64)|float64|a[mr][dm]64|base64|ext[34]"   \
    "|http2|ec2|s3|utf8|gRPC|QoS|v\\d(?:(?:alpha|beta)\\d)?)"
#define PART "(?:" JARGON "|" PLAIN_WORD ")"

static const char *const expressions[FORM_COUNT] = {
    [FORM_HARMLESS] = "^(?:|/|\\*\\*\\*|" BOOLEAN "|" LOG_LEVEL "|" QUANTITY "|" DURATION "|" TIME
                      "|" VERSION "|" REFERENCE "|(?:[a-z]{2,12}://)?" HOST_AND_PORT "/?)$",
    [FORM_NAME] = "^(?!.*://|[^/]*:[^/@]*@(?!sha\\d))" NAME "(?:, " NAME ")*+$",
    [FORM_AMOUNT] = "^[+-]?[\\d.,]{1,20}(?:e\\d{1,2}| ?[A-Za-z]{1,5})?$",
    [FORM_FLAG] = "^(?:--?|-[A-Za-z]|--[a-z][a-z0-9]*+(?:[A-Z][a-z]++|[._-][a-zA-Z][a-z0-9]*+)*+)$",
    [FORM_COMMIT] =
        "^(?:[\\w./-]+(?:@sha1:|@sha256:|/))?(?:[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64})$",
    [FORM_UID] = "^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$",
    [FORM_WORD] = "^" PART "(?:[-./']" PART ")*+$",
    [FORM_TERM] =
        "^(?:\\d{1,5}/"
        "\\d{1,5}|\\d{1,3}(?:st|nd|rd|th|x)|[A-Z]{2,10}-\\d{1,6}|(?=\\d*[a-f])[0-9a-f]{7,8}|\\d{6,"
        "12}[KM]i"
        "|" IP_ADDRESS "(?:/\\d{1,2})?|[0-9a-f]{0,4}(?::[0-9a-f]{0,4}){2,7}"
        "|(?:[\\w.+-]{1,64}+@)?(?:" LABEL "\\.){1,8}(?:com|net|org|io|dev|cloud|internal|local)"
        "|[A-Z]{2,12}+(?:_[A-Z]{1,12}+){1,6}+|[a-z_]{1,32}+\\.go:\\d{1,5}|(?"
        ":" PART "|rollaudit)/" VERSION "|/(?:spec|metadata)(?:/(?:" PART "|\\d{1,3}))++/?)$",
};

/* Compiled once, and kept until the process ends. */
static struct pattern *patterns[FORM_COUNT];

static void compile_patterns(void)
{
    for (size_t i = 0; i < FORM_COUNT; i++)
        patterns[i] = pattern_builtin(expressions[i]);
}

bool text_has_form(struct span text, enum text_form form)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_patterns);
    return text.length <= LONGEST_TEXT && pattern_match(patterns[form], text, NULL, 0) == TRUTH_YES;
}
