import { endpoint } from "@/lib/http/endpoint";
import * as declared from "@/lib/contract/endpoints/dashboard";
import { buildDashboard } from "./build-dashboard";

const dashboard = endpoint(declared.readDashboard, ({ app, actor, query, http }) =>
  buildDashboard(app, actor, query, http.req.raw.signal),
);

export const dashboardEndpoints = [dashboard];
