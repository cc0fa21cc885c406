import * as declared from "@/lib/contract/endpoints/observing";
import { endpoint } from "@/lib/http/endpoint";
import { runScan } from "@/lib/http/scans";
import { buildReport } from "./build-report";

const report = endpoint(declared.readObserving, (call) =>
  runScan(call, (abandoned) => buildReport(call.app, call.actor, call.query, abandoned)),
);

export const observingEndpoints = [report];
