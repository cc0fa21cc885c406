import type { Role } from "@/lib/contract/access";

export const ROLE_WORDS: Record<Role, { label: string; meaning: string }> = {
  approver: { label: "Approver", meaning: "Answers decisions." },
  auditor: { label: "Auditor", meaning: "Reads the record of their projects, and answers nothing." },
  admin: { label: "Admin", meaning: "Answers, reads everything, and changes settings." },
};
