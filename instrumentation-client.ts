import { z } from "zod";

// Runs before any schema is built. Zod would otherwise probe for `eval`, which the content security policy reports.
z.config({ jitless: true });
