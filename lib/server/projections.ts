import { AGENT_ROWS, KEY_ROWS } from "@/lib/features/agents/projections";
import { RETENTION_ROWS } from "@/lib/features/erasure/projections";
import { ESCALATION_ROWS } from "@/lib/features/notifications/projections";
import { PASSKEY_ROWS } from "@/lib/features/people/passkeys/stored";
import { USER_ROWS } from "@/lib/features/people/projections";
import { GRANT_ROWS, ORGANISATION_ROWS, PROJECT_ROWS } from "@/lib/features/policy/projections";
import { GROUP_ROWS } from "@/lib/features/people/groups";
import { BUDGET_USE_ROWS } from "@/lib/features/policy/budget-uses";
import { RULE_USE_ROWS } from "@/lib/features/policy/rule-uses";
import { RUN_HOLD_ROWS } from "@/lib/features/runs/standing";
import { SKILL_ROWS } from "@/lib/features/skills/projections";
import { CONFIRMED_VALUE_ROWS } from "@/lib/features/skills/remember-values";
import { ANSWER_ROWS } from "@/lib/record/answers";
import { DECISION_ROWS } from "@/lib/record/decisions";
import { GUEST_ROWS } from "@/lib/record/guests";
import type { Projections } from "@/lib/record/projections/projection";
import { RUN_ROWS } from "@/lib/record/runs/check-runs";
import { RUN_TEXT_ROWS } from "@/lib/record/runs/run-texts";
import { ASKED_INDEX } from "@/lib/record/search/check-index";
import { DAILY_SUMS } from "@/lib/record/sums/check-sums";

/** Every table that follows from the events. A change to how its rows follow needs a migration that asks for a rebuild. */
export const PROJECTIONS: Projections = {
  settings: [
    USER_ROWS,
    PASSKEY_ROWS,
    GROUP_ROWS,
    ORGANISATION_ROWS,
    PROJECT_ROWS,
    AGENT_ROWS,
    KEY_ROWS,
    SKILL_ROWS,
    GRANT_ROWS,
    ESCALATION_ROWS,
    RETENTION_ROWS,
    RUN_HOLD_ROWS,
  ],
  decisions: [DECISION_ROWS, ANSWER_ROWS, GUEST_ROWS, CONFIRMED_VALUE_ROWS, RULE_USE_ROWS, BUDGET_USE_ROWS],
  summaries: [DAILY_SUMS, ASKED_INDEX, RUN_ROWS, RUN_TEXT_ROWS],
};
