import type { Dashboard, DashboardFilter } from "@/lib/contract/dashboard";
import type { App } from "@/lib/http/app";
import { Durations } from "./durations";
import { alwaysApprovedPanel } from "./kinds";
import { peoplePanel } from "./people";
import { Period } from "./period";
import { repeatsPanel } from "./repeats";
import type { Filter } from "./tally";
import { timeToAnswerPanel, waitingPanel } from "./timing";
import { volumePanel } from "./volume";

export async function buildDashboard(app: App, filter: DashboardFilter, abandoned: AbortSignal): Promise<Dashboard> {
  const { store } = app;
  const now = new Date().toISOString();
  const scope: Filter = { ...filter };
  const period = await Period.open(store, filter, abandoned);
  const days = await period.days();
  const durations = new Durations(period, await period.sums("seconds"));
  return {
    ...(await volumePanel(period, scope, days, now)),
    ...(await peoplePanel(period, scope, durations)),
    waiting: await waitingPanel(store, scope, now),
    timeToAnswer: await timeToAnswerPanel(period, scope, durations),
    alwaysApproved: await alwaysApprovedPanel(app, period, scope),
    repeats: await repeatsPanel(period, scope, days.length),
  };
}
