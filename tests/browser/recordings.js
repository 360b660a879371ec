// The recorded incidents, as they are and altered.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { scratchFile } from "./harness.js";

const UUID = /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g;

export function recording(name, file = "audit.jsonl.gz") {
  return `fixtures/recordings/${name}/${file}`;
}

/** The path of a copy of a recording's audit log, with `alter` applied to each line. */
export function alteredLog(name, alter) {
  const lines = gunzipSync(readFileSync(recording(name))).toString().split("\n");
  return scratchFile("jsonl", lines.map(alter).filter(Boolean).join("\n"));
}

/** The same incident at the same time on the same nodes, in the namespace `twin-NUMBER`. */
export function twinLog(name, number) {
  const prefix = String(number).padStart(4, "0");
  return alteredLog(name, (line) =>
    line.includes('"resource":"nodes"')
      ? line
      : line.replaceAll(name, `twin-${number}`).replace(UUID, (uuid) => prefix + uuid.slice(4)),
  );
}

/** A recording's dump and Events, with no audit log. */
export function dumpOf(name) {
  return ["dump.json.gz", "events.json.gz"].map((file) => recording(name, file));
}

/** The path of a dump of so many Deployments, all of whose pods have long been ready. */
export function healthyDump(count) {
  const creationTimestamp = "2027-01-01T00:00:00Z";
  const items = Array.from({ length: count }, (_, index) => {
    const labels = { app: `app-${index}` };
    const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "shop/app:1.0" }] } };
    return {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: labels.app, namespace: `team-${index % 40}`, uid: `uid-${index}`, creationTimestamp },
      spec: { replicas: 2, selector: { matchLabels: labels }, template },
      status: { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2 },
    };
  });
  return scratchFile("json", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
}
