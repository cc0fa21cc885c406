import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { type App, perApp } from "@/lib/http/app";
import { waitersOf } from "@/lib/features/decisions/waiters";

interface Metrics {
  observeRequest(request: { method: string; route: string; status: number }, seconds: number): void;
  /** In Prometheus's text format. */
  render(): Promise<string>;
}

type AddGauge = (name: string, help: string, read: () => number | Promise<number>) => void;

function gaugesIn(registry: Registry): AddGauge {
  return (name, help, read) => {
    const metric: Gauge = new Gauge({
      name,
      help,
      registers: [registry],
      collect: async () => metric.set(await read()),
    });
  };
}

function addPendingGauges({ store }: App, registry: Registry, projects?: string[]): void {
  const gauge = gaugesIn(registry);
  const { decision } = store.reader;
  const where = { status: "pending", project: { in: projects } };
  gauge("sayso_pending_decisions", "Decisions that wait for a person.", () => decision.count({ where }));
  gauge("sayso_oldest_pending_seconds", "How long the oldest of them has waited.", async () => {
    const oldest = await decision.findFirst({ where, select: { createdAt: true }, orderBy: { seq: "asc" } });
    return oldest ? (Date.now() - Date.parse(oldest.createdAt)) / 1000 : 0;
  });
}

function createMetrics(app: App): Metrics {
  const { store } = app;
  const registry = new Registry();
  const gauge = gaugesIn(registry);
  addPendingGauges(app, registry);
  gauge("sayso_awaited_decisions", "Decisions for which this server holds a request open.", () => waitersOf(app).count);
  gauge("sayso_queued_notices", "Notices that are still to be sent.", () =>
    store.reader.delivery.count({ where: { status: "pending" } }),
  );
  gauge("sayso_chain_events", "Events in the record.", () => store.feed.seq);
  const durations = new Histogram({
    name: "sayso_request_seconds",
    help: "Time to reply to an API request, any wait included.",
    labelNames: ["method", "route", "status"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 15, 65],
    registers: [registry],
  });
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  return { observeRequest: (labels, seconds) => durations.observe(labels, seconds), render: () => registry.metrics() };
}

export const metricsOf = perApp(createMetrics);

/** Most metrics are of the whole server, so someone who is limited to some projects gets only what waits in those. */
export function renderMetrics(app: App, projects: string[] | null): Promise<string> {
  if (projects === null) return metricsOf(app).render();
  const registry = new Registry();
  addPendingGauges(app, registry, projects);
  return registry.metrics();
}
