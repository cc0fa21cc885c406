export const DAY_SECONDS = 24 * 60 * 60;

export function secondsAfter(time: string, seconds: number): string {
  return new Date(Date.parse(time) + seconds * 1000).toISOString();
}

export function dayBefore(time: string): string {
  return secondsAfter(time, -DAY_SECONDS);
}

export function secondsBetween(start: string, end: string): number {
  return Math.max(0, Date.parse(end) - Date.parse(start)) / 1000;
}
