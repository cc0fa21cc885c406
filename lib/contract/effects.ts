export const EFFECTS = [
  "read",
  "local_edit",
  "destructive",
  "irreversible",
  "production",
  "external",
  "money",
  "secrets",
  "unknown",
] as const;

export type Effect = (typeof EFFECTS)[number];
