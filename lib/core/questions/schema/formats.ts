import { own } from "@/lib/core/questions/values";

const EXAMPLES: Record<string, string> = {
  date: "2026-03-31",
  "date-time": "2026-03-31T09:30:00Z",
  time: "09:30:00Z",
  duration: "PT30M",
  email: "name@example.com",
  uri: "https://example.com/page",
  url: "https://example.com/page",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
  hostname: "example.com",
  ipv4: "192.0.2.1",
  ipv6: "2001:db8::1",
  byte: "aGVsbG8=",
  "json-pointer": "/items/0",
};

const DESCRIPTIONS: Record<string, string> = {
  date: `a date such as ${EXAMPLES.date}`,
  "date-time": `a date and time such as ${EXAMPLES["date-time"]}`,
  time: `a time such as ${EXAMPLES.time}`,
  duration: `a duration such as ${EXAMPLES.duration}`,
  email: "an email address",
  uri: `a full address such as ${EXAMPLES.uri}`,
  url: `a full address such as ${EXAMPLES.url}`,
  uuid: "a UUID",
};

export function exampleOf(format: string | undefined): string | undefined {
  return format === undefined ? undefined : own(EXAMPLES, format);
}

export function describeFormat(format: string | undefined): string | undefined {
  return format === undefined ? undefined : own(DESCRIPTIONS, format);
}

export function faultOfFormat(format: string): string {
  return `must be ${describeFormat(format) ?? `in the format ${format}`}`;
}
